[(comment) (block_comment)] @comment
(annotation) @decorator
(import_declaration) @import
[(lambda_expression) (case_block)] @scope
[(val_definition value: [(block) (indented_block)] @scope) (var_definition value: [(block) (indented_block)] @scope)]

[(package_clause body: (_)) (package_object)] @module
[(class_definition) (object_definition) (trait_definition) (enum_definition) (given_definition name: (_))] @class
((given_definition !name) @class (#set! name "given"))
((extension_definition) @class (#set! name "extension"))
(type_definition) @type
[(function_definition) (function_declaration)] @function
[(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @value
[(val_declaration) (var_declaration) (simple_enum_case) (full_enum_case)] @value
