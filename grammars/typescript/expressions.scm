((type_identifier) @name (#set! space "type"))
((nested_type_identifier module: (_) @object name: (_) @name) @member (#set! space "type"))
(nested_identifier object: (_) @object property: (_) @name) @member
(generic_type name: (_) @object type_arguments: (_) @arguments) @generic
(this_type) @self
((predefined_type) @literal (#not-any-of? @literal "any" "unknown" "object" "void" "never"))
((predefined_type) @nothing (#any-of? @nothing "void" "never"))
[(type_annotation) (union_type) (intersection_type) (parenthesized_type) (readonly_type) (literal_type) (constraint) (non_null_expression)] @same
(conditional_type consequence: (_) @inner alternative: (_) @inner) @same
(lookup_type . (_) @object (literal_type (string (_) @name))) @member
(array_type) @list
(tuple_type) @tuple
(type_query) @typeof
(satisfies_expression . (_) @inner (_) @type) @same
(as_expression . (_) (_) @type) @cast
(as_expression . (_) @inner) @same
; `<T>value`, which has no node type in the grammar for TSX.
(_ . (type_arguments (_) @type) . (_) .) @cast
