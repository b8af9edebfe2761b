/** The secret-file rule: what no tool shows, whatever the settings say. */

const ENV_FILE = /^\.env/i;
const TEMPLATE = /[.\-_](example|sample|template|tmpl|tpl|dist)(\.\w+)?$/i;
const KEY_FILE = /^id_(rsa|dsa|ecdsa|ed25519)[\w-]*$|\.(pem|key|p8|p12|pfx|ppk|jks|keystore)$/i;

/** `.env.example` or `config.sample.yml`: a file that shows the form of another, without its values. */
export function isTemplateName(fileName: string): boolean {
  return TEMPLATE.test(fileName);
}

export function isSecretName(fileName: string): boolean {
  return (ENV_FILE.test(fileName) && !isTemplateName(fileName)) || KEY_FILE.test(fileName);
}

/** True for a private key under any name, a cloud service account's too; not for code that mentions one. */
export function isPrivateKey(text: string): boolean {
  const head = text.slice(0, 1000);
  return (
    /^\s*(-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File-)/.test(head) ||
    (/^\s*\{/.test(head) && /"private_key":\s*"-----BEGIN /.test(head))
  );
}
