((type_identifier) @implied (#eq? @implied "var"))
((type_identifier) @name (#set! space "type"))
((identifier) @name (#set! space "value"))
(this) @self
(super) @super
[(null_literal) (void_type) (annotation) (marker_annotation)] @nothing
[(string_literal) (character_literal) (decimal_integer_literal) (true) (false) (integral_type) (floating_point_type) (boolean_type) (binary_expression)] @literal
(field_access object: (_) @type field: (this)) @cast
((field_access object: (_) @object field: (_) @name) @member (#set! space "value"))
((scoped_type_identifier . (_) @object (_) @name .) @member (#set! space "type") (#set! object-space "type"))
((method_reference . (_) @object (identifier) @name .) @member (#set! space "method"))
((method_invocation object: (_) @_class name: (_) @_name arguments: (argument_list . (_) @inner)) @same (#eq? @_class "Objects") (#eq? @_name "requireNonNull"))
((method_invocation object: (_) @object name: (_) @name) @call (#set! space "method"))
((method_invocation name: (_) @name) @call (#set! space "method"))
(object_creation_expression (class_body) @inner) @same
(object_creation_expression type: (_) @callee) @new
(cast_expression type: (_) @type) @cast
(generic_type . (_) @object (type_arguments) @arguments) @generic
(array_access array: (_) @object) @index
[(array_type element: (_) @inner) (array_creation_expression type: (_) @inner) (class_literal (_) @inner)] @list
(ternary_expression consequence: (_) @inner alternative: (_) @inner) @same
(assignment_expression left: (_) @inner) @same
[(parenthesized_expression) (wildcard) (type_bound) (catch_type) (annotated_type)] @same
