package stored

// BeforeMigrationAnnotation has the value of the field by which Migrate has stopped a CronJob or a Deployment. It is set
// only under a policy with create-only content, since an apply would then not start the object again.
const BeforeMigrationAnnotation = "deploykit.io/before-migration"
