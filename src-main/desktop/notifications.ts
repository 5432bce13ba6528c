import { Notification } from 'electron'
import type { Client } from '../contract/api'
import { inWords } from '../contract/words'
import { alertInWords } from '../contract/words/en/alerts'
import { popsUp, type Alert, type DesktopChoice } from '../model/alerts'
import { appIcon } from './icon'

const MOST_KEPT = 100
/** The lab's own choices are its admins'. */
const MEMBERS_CHOICE: DesktopChoice = { jobs: 'all', othersJobs: false, nodes: false }

function routeOf(alert: Alert): string {
  if ('member' in alert) return alert.kind === 'jobEnded' ? `/jobs/${alert.job.id}` : '/jobs'
  const [name, ...others] = alert.nodes
  return name && others.length === 0 ? `/nodes/${encodeURIComponent(name)}` : '/nodes'
}

/** Some Linux desktops read markup in a body and some do not, so an escape would be wrong on one or the other. */
const withoutMarkup = (text: string): string => text.replaceAll('<', '‹').replaceAll('>', '›')

/** Shows alerts as the system's notifications. A click opens what one is about. */
export function showAlerts(client: Client, showScreen: (route: string) => void): void {
  // A notification that has been garbage-collected no longer hears its click.
  const kept: Notification[] = []

  async function show(alert: Alert): Promise<void> {
    const { you } = await client.call('lab.status', {})
    const choice = you.admin ? (await client.call('alerts.get', {})).desktop : MEMBERS_CHOICE
    if (!popsUp(alert, choice, you.name)) return
    const { title, body } = alertInWords(alert, inWords, you.name)
    const notification = new Notification({ title, body: withoutMarkup(body), icon: appIcon() })
    notification.on('click', () => showScreen(routeOf(alert)))
    notification.show()
    if (kept.push(notification) > MOST_KEPT) kept.shift()?.close()
  }

  client.onEvent((event) => {
    // The controller may have gone out of reach since, which the tray then says.
    if (event.type === 'alert') show(event.alert).catch(() => {})
  })
}
