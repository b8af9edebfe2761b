(function_call_expression function: (name) @call)
[(member_call_expression name: (name) @call) (scoped_call_expression name: (name) @call)]
(object_creation_expression (name) @call)
(base_clause (name) @extends)
(class_interface_clause (name) @implements)
(named_type (name) @type)
