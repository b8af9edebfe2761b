// Queries on other packages and languages, model-written and model-labelled before any weight was tuned.
// A line is `query | files | definition`. Files go by a unique ending of their path, and the definition is optional.
import { readdirSync } from "node:fs";
import path from "node:path";
import { cached, npmSource, pypiSource, run } from "../harness.ts";
import { crateSource, debianFiles, mavenSource } from "../outline/sources.ts";

const goSource = (spec) =>
  cached(`go-${spec}`, (cwd) => {
    const { Dir } = JSON.parse(run("go", ["mod", "download", "-json", spec], { cwd }));
    run("cp", ["-R", `${Dir}/.`, cwd]);
    run("chmod", ["-R", "u+w", cwd]);
  });

function set(name, folder, lines) {
  const load = () => {
    const root = folder();
    const files = readdirSync(root, { recursive: true }).sort((a, b) => a.length - b.length);
    const find = (ending) => {
      const file = files.find((each) => `/${each}`.endsWith(`/${ending}`));
      if (!file) throw new Error(`${name} has no ${ending}`);
      return file;
    };
    const queries = lines
      .trim()
      .split("\n")
      .map((line) => {
        const [query, endings, definition] = line.split("|").map((part) => part.trim());
        return { query, relevant: endings.split(" ").map(find), definition };
      });
    return { name, root, queries };
  };
  return load;
}

/** Looked at while choosing weights. */
export const TUNING = [
  set(
    "fastify (JavaScript)",
    () => npmSource("fastify@5.2.0"),
    `
    how is the request body parsed according to its content type | lib/contentTypeParser.js
    what happens when no route matches | lib/fourOhFour.js
    generate a unique id for each request | lib/reqIdGenFactory.js
    run lifecycle hooks in order | lib/hooks.js
    validate params and querystring against the schema | lib/validation.js | validate
    start listening on a port | lib/server.js | listen
    add custom properties to the request object | lib/decorate.js | decorateRequest
    plugin encapsulation creates a child instance | lib/pluginOverride.js | override
    serialize and send the response payload | lib/reply.js
    check that a plugin supports this fastify version | lib/pluginUtils.js | checkVersion
    default handler for errors thrown in routes | lib/error-handler.js | defaultErrorHandler
    register a route with a url prefix | lib/route.js
    buildRouting | lib/route.js | buildRouting
    Reply | lib/reply.js | Reply`,
  ),
  set(
    "rich (Python)",
    () => path.join(pypiSource("rich==13.9.4"), "rich"),
    `
    how wide is a character in the terminal | cells.py | get_character_cell_size
    convert a truecolor value to a 256 color palette | color.py palette.py | downgrade
    estimate the time remaining for a task | progress.py | time_remaining
    ask the user a yes or no question | prompt.py | Confirm
    break text into lines at word boundaries | _wrap.py | divide_line
    human readable file sizes | filesize.py | decimal
    calculate column widths of a table | table.py | _calculate_column_widths
    parse square bracket tags into styled text | markup.py | render
    decode ANSI escape sequences | ansi.py | AnsiDecoder
    export output as HTML or SVG | console.py _export_format.py
    show local variables in exception stack traces | traceback.py
    background thread that refreshes the display | live.py | _RefreshThread
    Segment | segment.py | Segment
    pretty_repr | pretty.py | pretty_repr`,
  ),
  set(
    "okhttp (Kotlin)",
    () => mavenSource("com.squareup.okhttp3:okhttp:4.12.0"),
    `
    follow redirects and retry failed requests | RetryAndFollowUpInterceptor.kt
    decide whether a cached response is still fresh | CacheStrategy.kt
    evict idle connections | RealConnectionPool.kt | cleanup
    limit the number of concurrent requests per host | Dispatcher.kt
    verify that the certificate matches the host name | OkHostnameVerifier.kt | verify
    HTTP/2 header compression | Hpack.kt Huffman.kt
    transparent gzip decompression of responses | BridgeInterceptor.kt
    parse a Set-Cookie header | Cookie.kt | parse
    read websocket frames | WebSocketReader.kt
    choose which proxy and IP address to try next | RouteSelector.kt
    journal file of the disk cache | DiskLruCache.kt
    chunked transfer encoding | Http1ExchangeCodec.kt
    CertificatePinner | CertificatePinner.kt | CertificatePinner
    RealCall | RealCall.kt | RealCall`,
  ),
];

/** Scored only once the weights were fixed. */
export const HELD_OUT = [
  set(
    "gin (Go)",
    () => goSource("github.com/gin-gonic/gin@v1.10.0"),
    `
    recover from a panic in a handler | recovery.go
    radix tree lookup of a path with wildcards | tree.go | getValue
    find the client's IP address behind trusted proxies | context.go gin.go | ClientIP
    map form values onto struct fields | binding/form_mapping.go
    basic authentication middleware | auth.go | BasicAuth
    serve static files from a directory | routergroup.go fs.go
    log each request with latency and status colour | logger.go
    remove dot segments and double slashes from a URL | path.go | cleanPath
    write a JSON response | render/json.go context.go
    switch between debug and release mode | mode.go | SetMode
    track the status code and bytes written | response_writer.go
    validate a struct after binding | binding/default_validator.go | ValidateStruct
    RouterGroup | routergroup.go | RouterGroup
    ShouldBindJSON | context.go | ShouldBindJSON`,
  ),
  set(
    "rack (Ruby)",
    () => debianFiles("ruby-rack"),
    `
    compress responses with gzip | deflater.rb
    return 304 when the client's copy is fresh | conditional_get.rb
    parse nested parameters from a query string | query_parser.rb | parse_nested_query
    read file uploads from a multipart body | multipart/parser.rb
    store the session in a signed cookie | session/cookie.rb
    let a POST form act as PUT or DELETE | method_override.rb
    mount applications at different paths | urlmap.rb builder.rb
    look up the content type for a file extension | mime.rb | mime_type
    constant time string comparison | utils.rb | secure_compare
    write an Apache style access log | common_logger.rb
    serve byte ranges of a file | files.rb utils.rb
    check that an app follows the specification | lint.rb
    BodyProxy | body_proxy.rb | BodyProxy
    set_cookie_header! | utils.rb | set_cookie_header!`,
  ),
  set(
    "regex-syntax (Rust)",
    () => path.join(crateSource("regex", "1.11.1"), "vendor", "regex-syntax"),
    `
    parse a counted repetition like {2,5} | ast/parse.rs | parse_counted_repetition
    translate the syntax tree to the high-level representation | hir/translate.rs
    extract literal prefixes for faster searching | hir/literal.rs
    union and intersection of character ranges | hir/interval.rs
    convert a range of code points to UTF-8 byte sequences | src/utf8.rs
    look up a Unicode property by name | src/unicode.rs
    format an error message with the pattern underlined | src/error.rs
    escape meta characters in a string | src/lib.rs | escape
    limit how deeply a pattern may nest | ast/parse.rs | NestLimiter
    walk the tree without recursion | ast/visitor.rs hir/visitor.rs
    print an expression back as a pattern string | hir/print.rs ast/print.rs
    simple case folding | src/unicode.rs hir/interval.rs
    ClassUnicodeRange | hir/mod.rs | ClassUnicodeRange
    is_word_character | src/lib.rs src/unicode.rs | is_word_character`,
  ),
  set(
    "undici (JavaScript)",
    () => npmSource("undici@7.2.0"),
    `
    retry with exponential backoff | retry-handler.js
    spread requests over several upstreams by weight | balanced-pool.js
    read proxy settings from environment variables | env-http-proxy-agent.js
    open a TLS socket and reuse sessions | core/connect.js | buildConnector
    parse server-sent events | eventsource-stream.js
    mask an outgoing websocket frame | websocket/frame.js | createFrame
    keep cached responses in a database | sqlite-cache-store.js
    parse the Cache-Control header | util/cache.js | parseCacheControlHeader
    low resolution timers for timeouts | util/timers.js
    decode a base64 data: URL | data-url.js | dataURLProcessor
    cache DNS lookups | interceptor/dns.js
    send a request over HTTP/2 | client-h2.js | writeH2
    FixedQueue | fixed-queue.js | FixedQueue
    RedirectHandler | redirect-handler.js | RedirectHandler`,
  ),
];
