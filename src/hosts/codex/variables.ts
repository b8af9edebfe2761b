/**
 * Codex gives a server only PATH, HOME and a few more variables, plus those that its entry lists by name. Commands
 * that we run need the variables that choose a toolchain, so the entry lists these. None is meant to hold a secret.
 */
import { matchesAny } from "../../catalog/config/entry.ts";
import { stringsIn, valueAt } from "../../system/values.ts";

/** These tell Thresh where its own files and Codex's are. */
const OWN_VARIABLES = ["THRESH_STATE_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CODEX_HOME"];

const TOOLCHAIN_VARIABLES = [
  "CI TZ LC_CTYPE XDG_CACHE_HOME XDG_DATA_HOME XDG_RUNTIME_DIR SSL_CERT_FILE SSL_CERT_DIR DOCKER_HOST",
  "VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV PYENV_ROOT PYENV_VERSION PYTHONPATH PYTHONHOME PYTEST_ADDOPTS",
  "UV_PROJECT_ENVIRONMENT DJANGO_SETTINGS_MODULE",
  "JAVA_HOME JAVA_OPTS JAVA_TOOL_OPTIONS CLASSPATH MAVEN_HOME MAVEN_OPTS GRADLE_USER_HOME GRADLE_OPTS ANDROID_HOME",
  "NODE_ENV NODE_PATH NODE_OPTIONS NODE_EXTRA_CA_CERTS NVM_DIR VOLTA_HOME PNPM_HOME BUN_INSTALL DENO_DIR",
  "GOROOT GOPATH GOBIN GOFLAGS GOCACHE GOMODCACHE GOPRIVATE GOTOOLCHAIN CGO_ENABLED",
  "CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS RUST_BACKTRACE",
  "GEM_HOME GEM_PATH BUNDLE_GEMFILE BUNDLE_PATH RBENV_ROOT RBENV_VERSION RAILS_ENV MIX_ENV DOTNET_ROOT PERL5LIB",
  "CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH",
  "SDKROOT DEVELOPER_DIR ASDF_DATA_DIR MISE_DATA_DIR",
].flatMap((line) => line.split(" "));

/** The variables for the entry's `env_vars`, without those that the user keeps from Codex's own shell. */
export function variablesToPass(config: unknown, runsCommands: boolean): string[] {
  const policy = (key: string) => valueAt(config, ["shell_environment_policy", key]);
  if (!runsCommands || (policy("inherit") ?? "all") !== "all") return OWN_VARIABLES;
  const patterns = (key: string) => stringsIn(policy(key)).map((pattern) => pattern.toUpperCase());
  const [excluded, only] = [patterns("exclude"), patterns("include_only")];
  const isInShell = (name: string) => !matchesAny(excluded, name) && (only.length === 0 || matchesAny(only, name));
  return [...OWN_VARIABLES, ...TOOLCHAIN_VARIABLES.filter(isInShell)];
}
