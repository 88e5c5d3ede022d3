package component_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/deploykit/deploykit/component"
)

func Example() {
	say := func(what string) component.Deployer {
		return component.Funcs{
			DeployFunc:  func(context.Context) error { fmt.Println("deploy", what); return nil },
			DestroyFunc: func(context.Context) error { fmt.Println("destroy", what); return nil },
		}
	}
	g := component.NewGraph()
	database := g.Add("database", say("database"))
	g.Add("app", say("app"), database)

	ctx := context.Background()
	fmt.Println(errors.Join(g.Deploy(ctx), g.Destroy(ctx)))
	// Output:
	// deploy database
	// deploy app
	// destroy app
	// destroy database
	// <nil>
}
