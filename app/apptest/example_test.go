package apptest_test

import (
	"context"
	"fmt"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
)

func ExampleExecutor() {
	var executor apptest.Executor
	output, _ := executor.Exec(context.Background(), app.Command{Args: []string{"/create-sa.sh", "wiki"}})
	fmt.Println(string(output), executor.Commands()[0].Args)
	// Output:
	// username: wiki
	// password: apptest-password
	//  [/create-sa.sh wiki]
}
