(call_expression function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)])
(macro_invocation macro: (identifier) @call)
(impl_item trait: [(type_identifier) @implements (generic_type type: (_) @implements)])
(type_identifier) @type
(use_declaration argument: (scoped_use_list path: (_) @import list: (use_list [(identifier) @member (_ path: (identifier) @member)])))
