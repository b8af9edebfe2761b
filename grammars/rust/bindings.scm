; Scopes
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @block
([(function_item) (function_signature_item)] @function (#set! space "value"))
[(closure_expression) (function_type)] @lambda
(closure_expression body: (_) @result)
[(struct_item) (enum_item) (union_item)] @class
((enum_variant) @class (#set! variant))
((trait_item) @class (#set! abstract))
(trait_item bounds: (trait_bounds (_) @base))
(impl_item type: (_) @owner) @extension
(impl_item trait: (_) @base)
((type_item name: (_) @_name type: (_) @embedded) (#eq? @_name "Target"))
((mod_item body: (_)) @module (#set! space "type"))
(type_item type: (_) @value) @block @alias
[(type_parameter) (associated_type)] @generic
(type_parameter bounds: (_) @type) @generic
(where_predicate left: (type_identifier) @name bounds: (_) @type) @bound

; Imports. A path continues those of the lists around it.
[(use_declaration) (extern_crate_declaration)] @header
(scoped_use_list path: (_) @source) @prefix
((mod_item name: (_) @name @source !body) @import (#set! space "type") (#set! submodule))
(extern_crate_declaration name: (_) @source alias: (_) @name) @import
(use_declaration argument: [(identifier) @name (scoped_identifier name: (_) @name)] @source @import)
(use_list [(identifier) @name (scoped_identifier name: (_) @name)] @source @import)
((scoped_use_list path: [(identifier) @name (scoped_identifier name: (_) @name)] list: (use_list (self) @import)) (#set! space "type"))
(use_as_clause path: (_) @source alias: (_) @name) @import
(use_wildcard (_)? @source) @import

; Variables. A name with a capital in a pattern is a variant or a constant.
((parameter pattern: (_) @name) @parameter (#set! except "^[A-Z]"))
((closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern) (tuple_struct_pattern)] @parameter @name) (#set! except "^[A-Z]"))
(function_type parameters: (parameters (_) @parameter @type))
([(let_declaration pattern: (_) @name) (let_condition pattern: (_) @name)] @variable (#set! after) (#set! except "^[A-Z]"))
((for_expression pattern: (_) @name) @variable (#set! inside) (#set! after) (#set! step "iterate") (#set! except "^[A-Z]"))
((match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @name)) @variable)) (#set! inside) (#set! except "^[A-Z]"))
[(const_item) (static_item)] @variable

; Members
((field_declaration) @variable (#set! space "field"))
((ordered_field_declaration_list type: (_) @variable @type) (#set! space "field") (#set! numbered))
((struct_expression name: (_) @owner body: (field_initializer_list [(field_initializer field: (_) @label) (shorthand_field_initializer (_) @label)])) (#set! space "field"))
((struct_pattern type: (_) @owner (field_pattern name: (_) @label)) (#set! space "field"))
