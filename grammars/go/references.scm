(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
(field_declaration !name type: (type_identifier) @extends)
(type_identifier) @type
