/** What a simulated lab does not have. */
export type RealThing = 'machines' | 'moving' | 'joining' | 'enrolment' | 'webhooks' | 'files' | 'backups'

export interface DemoErrors {
  notInDemo: { thing: RealThing }
}
