(self) @self
([(type_identifier) (identifier)] @self (#eq? @self "Self"))
([(type_identifier) (crate) (super)] @name (#set! space "type"))
((identifier) @name (#set! space "value"))
[(lifetime) (unit_type) (unit_expression) (never_type) (return_expression) (mutable_specifier) (remaining_field_pattern)] @nothing
[(string_literal) (raw_string_literal) (char_literal) (integer_literal) (float_literal) (boolean_literal) (primitive_type) (range_expression)] @literal
((scoped_identifier path: (_) @object name: (_) @name) @member (#set! space "value") (#set! object-space "type"))
((scoped_type_identifier path: (_) @object name: (_) @name) @member (#set! space "type") (#set! object-space "type"))
((field_expression value: (_) @object field: (_) @name) @member (#set! space "field"))
((call_expression function: (_) @_callee arguments: (arguments . (_) @inner)) @same
  (#match? @_callee "^((Box|Rc|Arc)::(new|clone|pin)|(std::)?mem::(take|replace))$"))
((call_expression function: (identifier) @_callee arguments: (arguments . (_) @inner)) @list (#any-of? @_callee "Some" "Ok"))
((call_expression function: (field_expression value: (_) @inner field: (_) @_name)) @zip (#eq? @_name "enumerate") (#set! keyed))
((call_expression function: [(field_expression value: (_) @object field: (_) @name) (generic_function function: (field_expression value: (_) @object field: (_) @name))]) @call
  (#set! space "value"))
(call_expression function: (_) @callee) @call
(generic_function function: (_) @inner) @same
[(struct_expression name: (_) @type) (type_cast_expression type: (_) @type)] @cast
[(generic_type type: (_) @object type_arguments: (_) @arguments) (generic_type_with_turbofish type: (_) @object type_arguments: (_) @arguments)] @generic
(index_expression . (_) @inner (range_expression)) @same
(index_expression . (_) @object) @index
(try_expression) @element
(await_expression) @await
[(array_expression . (_) @inner) (array_type element: (_) @inner)] @list
[(tuple_expression) (tuple_type) (tuple_pattern)] @tuple
(qualified_type type: (_) @inner) @same
(type_binding type: (_) @inner) @same
(block (_) @inner .) @same
(if_expression consequence: (_) @inner) @same
(match_expression body: (match_block (match_arm value: (_) @inner))) @same
(binary_expression left: (_) @inner) @same
[(abstract_type trait: (_) @inner) (dynamic_type trait: (_) @inner)] @same
[(reference_expression) (unary_expression) (parenthesized_expression) (unsafe_block) (reference_type) (pointer_type) (bracketed_type) (bounded_type) (trait_bounds)] @same

; Patterns
((tuple_struct_pattern type: (_) @_variant (_) @inner) @element (#any-of? @_variant "Some" "Ok"))
(tuple_struct_pattern type: (_) @type) @record
(struct_pattern type: (_) @type) @record
(field_pattern name: (_) @name pattern: (_) @inner) @part
(field_pattern name: (_) @name) @part
(slice_pattern) @element
[(ref_pattern) (mut_pattern) (reference_pattern) (or_pattern) (captured_pattern)] @same
