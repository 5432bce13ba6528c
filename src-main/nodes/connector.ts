import type { Enrolment } from '../model/enrolment'
import type { Identity, Whereabouts } from '../model/identity'
import type { Introduction } from '../model/login'
import type { Logout } from '../model/logout'
import type { LabNode, NodeSettings } from '../model/node'
import type { Ask, ListedHost, OnboardingStep } from '../model/onboarding'
import type { Executor, ExecutorEvents } from './executor'

export interface NewMachine {
  labId: string
  /** Those that the lab has. */
  others: LabNode[]
  /** Null for this computer. */
  target: string | null
  port?: number
  keyFile?: string
  sshConfig?: string
  fingerprint?: string
  introduced?: Introduction
  settings: Omit<NodeSettings, 'folder'> & { folder?: string }
}

export interface Conversation {
  /** Missing when nobody is there to answer. */
  ask: Ask | undefined
  /** Throws if the admin has given up meanwhile. */
  onStep: (step: OnboardingStep) => void
  /** The same object for machines that are added together. */
  batch?: object
}

/** How the controller reaches members' own accounts. */
export interface AccountConnector {
  /** Installs Labyard and proves that it works, if the account has this member's lines and is nobody else's. */
  enrol(node: LabNode, wish: Omit<Enrolment, 'home'>): Promise<Enrolment>
  connect(node: LabNode, enrolment: Enrolment, events: ExecutorEvents): Promise<Executor>
  /** Takes out all but the outputs, and then Labyard's keys. An account that refuses the login has done so itself. */
  withdraw(node: LabNode, enrolment: Enrolment): Promise<void>
}

/** How the controller reaches machines. */
export interface Connector {
  readonly accounts: AccountConnector
  readonly canUseThisComputer: boolean
  /**
   * Installs Labyard and proves that it works, or leaves nothing behind. The name is only a suggestion.
   * `claim` is told where the machine is, and later which it is, and throws if the lab has it already.
   */
  onboard(
    machine: NewMachine,
    conversation: Conversation,
    claim: (whereabouts: Whereabouts) => void,
  ): Promise<LabNode>
  /** Logs in afresh, as the SSH configuration now says. `claim` throws if that leads to another node. */
  renewLogin(
    node: LabNode,
    given: { fingerprint?: string; keyFile?: string; introduced?: Introduction; ask: Ask | undefined },
    claim: (whereabouts: Whereabouts) => void,
  ): Promise<LabNode>
  configuredHosts(sshConfig: string | undefined): Promise<ListedHost[]>
  /** The controller's own, and that of the computer which may take its place. With their types. */
  publicKeys(): string[]
  /** As of its latest connection. */
  identityOf(node: LabNode): Identity | undefined
  connect(node: LabNode, events: ExecutorEvents): Promise<Executor>
  /** The network has changed, so whatever failed a moment ago may be tried again at once. A refused login is not. */
  forgetFailures(): void
  /** Forgets every other. */
  keepPasswordsOf(nodes: LabNode[]): void
  /** Finds out what a logout does to the node's tasks. Labyard must have no other connection to it. */
  tryLogout(node: LabNode): Promise<Logout>
  /** Moves to `node`'s folder, and takes all but the outputs out of `formerRoot`. */
  relocate(node: LabNode, formerRoot: string): Promise<void>
  uninstall(node: LabNode, outputs: 'keep' | 'delete'): Promise<void>
}
