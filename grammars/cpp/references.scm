(call_expression function: (qualified_identifier name: (identifier) @call))
(base_class_clause (type_identifier) @extends)
