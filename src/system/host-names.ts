export const HOST_NAMES = ["opencode", "claude-code", "claude-desktop", "cursor", "codex"] as const;

export type HostName = (typeof HOST_NAMES)[number];
