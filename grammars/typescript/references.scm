(extends_clause value: [(identifier) @extends (member_expression property: (_) @extends)])
(extends_type_clause type: [(type_identifier) @extends (generic_type name: (_) @extends)])
(implements_clause [(type_identifier) @implements (generic_type name: (_) @implements)])
(type_identifier) @type
