((type_identifier) @name (#set! space "type"))
[(identifier) (package_identifier)] @name
(nil) @nothing
[(interpreted_string_literal) (raw_string_literal) (int_literal) (float_literal) (rune_literal) (true) (false)] @literal
(selector_expression operand: (_) @object field: (_) @name) @member
((qualified_type package: (_) @object name: (_) @name) @member (#set! object-space "type"))
((call_expression function: (identifier) @_callee arguments: (argument_list . (_) @type)) @cast (#any-of? @_callee "new" "make"))
((call_expression function: (identifier) @_callee arguments: (argument_list . (_) @inner)) @same (#eq? @_callee "append"))
(call_expression function: (_) @callee) @call
[(composite_literal type: (_) @type) (type_assertion_expression type: (_) @type) (type_conversion_expression type: (_) @type)] @cast
(generic_type type: (_) @object type_arguments: (_) @arguments) @generic
(index_expression operand: (_) @object index: (_) @inner) @index
(slice_expression operand: (_) @inner) @same
(unary_expression operator: "<-") @element
(binary_expression left: (_) @inner) @same
(expression_list . (_) .) @same
(parameter_list . (_) .) @same
[(expression_list) (parameter_list)] @tuple
(parameter_declaration type: (_) @inner) @same
[(unary_expression) (parenthesized_expression) (pointer_type) (parenthesized_type) (type_elem) (type_constraint) (literal_element)] @same
[(slice_type element: (_) @inner) (array_type element: (_) @inner) (implicit_length_array_type element: (_) @inner) (channel_type value: (_) @inner)] @list
((map_type value: (_) @inner) @list (#set! name "map"))
; The type of an inner literal is left out: `[]Point{{X: 1}}`.
(literal_value) @implied
