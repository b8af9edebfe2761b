(call function: [(identifier) @call (attribute attribute: (identifier) @call)])
(decorator [(identifier) @call (attribute attribute: (identifier) @call)])
(class_definition superclasses: (argument_list [(identifier) @extends (attribute attribute: (_) @extends) (subscript value: (identifier) @extends)]))
(type [(identifier) @type (generic_type . (identifier) @type) (attribute attribute: (_) @type)])
