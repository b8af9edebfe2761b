[(line_comment) (block_comment)] @comment
(attribute_item) @decorator
(use_declaration . argument: (_) @import)
(closure_expression) @scope

(mod_item) @module
((use_declaration (visibility_modifier)) @value (#set! name "use"))
[(struct_item body: (field_declaration_list)) (union_item) (enum_item) (trait_item)] @class
(struct_item name: (_) @name body: (ordered_field_declaration_list)? @initial) @type
(impl_item
  type: [(generic_type type: (_) @name) (reference_type type: (generic_type type: (_) @name)) (reference_type type: (_) @name)]) @class
(impl_item type: [(type_identifier) (scoped_type_identifier) (primitive_type) (array_type) (tuple_type) (unit_type) (pointer_type) (dynamic_type) (function_type) (never_type) (bounded_type)] @name) @class
[(type_item) (associated_type)] @type
[(function_item) (function_signature_item)] @function
(macro_definition name: (_) @head) @function
[(const_item) (static_item) (field_declaration) (enum_variant)] @value

; Items that a macro wraps cannot be read, so the call stands for them.
(source_file [(macro_invocation macro: (_) @name (token_tree) @body) @value (expression_statement (macro_invocation macro: (_) @name (token_tree) @body) @value)])
