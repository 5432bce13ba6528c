import { z } from 'zod'
import { JOB_CHOICES, type AlertChoice, type Delivery, type DesktopChoice } from '../model/alerts'

const choice = { jobs: z.enum(JOB_CHOICES).optional(), nodes: z.boolean().optional() }

export const alertInputs = {
  'alerts.get': z.strictObject({}),
  /** Changes only what is given. A null `url` turns the webhook off. */
  'alerts.update': z.strictObject({
    desktop: z.strictObject({ ...choice, othersJobs: z.boolean().optional() }).optional(),
    webhook: z.strictObject(choice).optional(),
    url: z.string().max(4096).nullable().optional(),
  }),
  'alerts.test': z.strictObject({}),
}

export interface AlertsView {
  desktop: DesktopChoice
  webhook: AlertChoice
  /** All that is ever shown of the URL. Null while the webhook is off. */
  host: string | null
  last: Delivery | null
  waiting: number
  dropped: number
}

export interface AlertResults {
  'alerts.get': AlertsView
}
