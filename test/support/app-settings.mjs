/** What a server needs to serve a playground as its App. */
export function appSettings({ apiUrl, app }, owners = ['acme']) {
  const { id: appId, privateKey, webhookSecret, clientId, clientSecret } = app;
  const signIn = { clientId, clientSecret };
  return { forge: 'github', apiUrl, appId, privateKey, webhookSecrets: [webhookSecret], signIn, owners };
}
