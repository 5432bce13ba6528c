type None = Record<string, never>

/** None of these may hold the webhook's URL, which is a secret. */
export interface AlertErrors {
  badWebhookUrl: None
  noWebhook: None
  webhookRefused: { status: number }
  webhookRedirected: { status: number }
  webhookSilent: { seconds: number }
  webhookUnreachable: { code: string }
}

export interface AlertAuditEntries {
  webhookSet: None
  webhookRemoved: None
}
