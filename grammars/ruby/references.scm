(call method: (identifier) @call)
(superclass (constant) @extends)
(call receiver: (constant) @type)
