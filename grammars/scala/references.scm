(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(extends_clause type: (type_identifier) @extends)
(type_identifier) @type
