((identifier) @call . (selector (argument_part)))
(superclass (type_identifier) @extends)
(type_identifier) @type
