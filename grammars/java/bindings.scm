; Scopes
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)] @block
([(method_declaration) (annotation_type_element_declaration)] @function (#set! space "method"))
([(constructor_declaration) (compact_constructor_declaration)] @function (#set! space "constructor"))
(lambda_expression) @lambda
[(class_declaration) (record_declaration) (enum_declaration) (annotation_type_declaration)] @class
((interface_declaration) @class (#set! abstract))
((enum_constant) @class (#set! variant))
(object_creation_expression type: (_) @owner (class_body) @object)
(superclass (_) @base)
(type_list (_) @base)
(type_parameter . (type_identifier) @name) @generic
(type_parameter . (type_identifier) @name (type_bound) @type) @generic

; Imports
[(import_declaration) (package_declaration)] @header
(import_declaration (scoped_identifier name: (_) @name) @source .) @import
(import_declaration (_) @source (asterisk)) @import

; Variables
[(method_declaration parameters: (_ (formal_parameter) @parameter)) (constructor_declaration parameters: (_ (formal_parameter) @parameter)) (lambda_expression parameters: (_ (formal_parameter) @parameter))]
((spread_parameter (_) @type . (variable_declarator name: (_) @name)) @parameter (#set! step "list"))
(lambda_expression parameters: [(identifier) @parameter @name (inferred_parameters (_) @parameter @name)])
((local_variable_declaration type: (_) @type declarator: (_) @variable) (#set! after))
[(field_declaration type: (_) @type declarator: (_) @variable) (constant_declaration type: (_) @type declarator: (_) @variable)]
((enhanced_for_statement) @variable (#set! inside) (#set! step "element"))
(resource name: (_)) @variable
(catch_formal_parameter (catch_type) @type) @variable
((instanceof_expression right: (_) @type name: (_)) @variable (#set! after))
((type_pattern . (_) @type (identifier) @name) @variable (#set! after))
; A record's component is a field and a method.
((record_declaration parameters: (formal_parameters (formal_parameter) @field)) (#set! space "any"))
