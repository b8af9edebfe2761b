(method_invocation name: (_) @call)
(superclass [(type_identifier) @extends (generic_type . (type_identifier) @extends)])
(type_list [(type_identifier) @implements (generic_type . (type_identifier) @implements)])
(type_identifier) @type
