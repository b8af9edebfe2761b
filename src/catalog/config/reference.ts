/**
 * A reference in a server's entry, in any host's spelling: `${NAME:-default}`, `${env:NAME}`, `{env:NAME}` or `{file:PATH}`.
 * The groups are the variable's name, its default, the name in `{env:NAME}`, and the file.
 */
export const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}|\{env:(\w+)\}|\{file:([^}]+)\}/g;
