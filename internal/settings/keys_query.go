package settings

// Optimizer turns the optimizer's optional rules on.
var Optimizer = declare(boolean, Declaration{
	Name: "optimizer.enabled", Default: "true",
	Doc: "Apply the optimizer's optional rules. Answers are the same without them; turn it off to find a fault in one.",
})
