import { Option, type Command } from 'commander'
import type { Client } from '../../contract/api'
import type { EnrolmentOutcome } from '../../contract/enrolment'
import { inWords } from '../../contract/words'
import { enrolmentStatement } from '../../contract/words/en/enrolment'
import { Refusal } from '../../model/notices'
import { confirm, converse, isAtTerminal } from '../conversation'
import { filesOf } from '../place'
import { EXIT, listOf, printable, runsWithController, table, worded, type Output } from '../run'

interface Options {
  node?: string[]
  folder?: string
  key?: string
  sshConfig?: string
  member?: string
  yes?: true
  print?: true
  check?: true
  withdraw?: true
}

interface Wish {
  account: string
  nodes: string[] | undefined
  folder: string | undefined
}

async function standing(client: Client, member: string | undefined): Promise<Output> {
  const { owner, nodes } = await client.call('enrolment.show', { member })
  const rows = nodes.map(({ name, account, isShared, problem }) => [
    ...[name, account ?? (isShared ? '(shared)' : '(not enrolled)')],
    problem ? inWords(problem) : '',
  ])
  return {
    json: { owner, nodes: nodes.map((node) => ({ ...node, problem: worded(node.problem) })) },
    text: table([['NODE', 'ACCOUNT'], ...rows]),
  }
}

function resultOf(outcomes: EnrolmentOutcome[]): Output {
  for (const { node, problem } of outcomes) {
    if (!problem) continue
    console.error(printable(`labyard: ${node}: ${inWords(problem)}`))
    process.exitCode = EXIT.failed
  }
  const enrolled = outcomes.filter(({ problem }) => !problem).map(({ node }) => `Enrolled on ${node}`)
  return {
    json: outcomes.map(({ node, problem }) => ({ node, problem: worded(problem) })),
    text: outcomes.length > 0 ? enrolled.join('\n') : 'There is no node left to enrol on.',
  }
}

async function printOffer(client: Client, wish: Wish): Promise<Output> {
  const [offer, { station }] = [
    await client.call('enrolment.offer', wish),
    await client.call('lab.status', {}),
  ]
  const then = station ? '' : `, and then "labyard enrol ${wish.account} --check"`
  console.error(
    `\n${table(offer.nodes.map(({ name, fingerprint }) => [`Host key of ${name}`, fingerprint]))}`,
  )
  console.error(`\nTo agree, run this line on your own computer${then}:\n`)
  return { json: offer, text: offer.command }
}

async function enrol(client: Client, wish: Wish, options: Options): Promise<Output> {
  // What is wrong with the wish is told before anyone is asked to agree.
  if (!options.check) await client.call('enrolment.offer', wish)
  const { owner } = await client.call('enrolment.show', {})
  console.error(printable(enrolmentStatement(owner)))
  if (options.check) return resultOf(await client.call('enrolment.check', wish))
  if (options.print) return printOffer(client, wish)
  if (!options.yes && !(isAtTerminal() && (await confirm('Enrol?'))))
    throw new Refusal('enrolmentUnconfirmed', {})
  const login = { keyFile: options.key, sshConfig: options.sshConfig, ...converse(client) }
  return resultOf(await client.call('computer.enrol', { ...wish, ...login }))
}

/** At the gate there is no computer of the member's to log in from, so they get the line to paste. */
export function addEnrolCommands(program: Command, { isAtGate = false } = {}): void {
  const command = program
    .command('enrol')
    .description('let your jobs run under your own account on the nodes, or see where they do')
    .argument('[account]', 'your user name on the nodes')
    .option('--node <names>', 'only these nodes', listOf)
    .option('--folder <path>', 'where Labyard keeps your tasks’ files there')
    .addOption(new Option('--print', 'print one line that enrols you with ssh alone').conflicts('check'))
    .option('--check', 'finish an enrolment whose lines are in place')
    .addOption(new Option('--withdraw', 'take Labyard out of the account').conflicts(['print', 'check']))
    .option('--member <name>', 'show or withdraw another member’s enrolment (admins only)')
  if (!isAtGate) {
    const absolute = (file: string) => filesOf(command).locate(file)
    command
      .option('--key <file>', 'the private key to log in to the nodes with', absolute)
      .option('--ssh-config <file>', 'in place of ~/.ssh/config', absolute)
      .option('--yes', 'agree without being asked')
  }
  command.hook('preAction', () => {
    const { print, check, folder, withdraw, member } = command.opts<Options>()
    if (command.args.length === 0 && (print || check || folder))
      command.error('error: give your user name on the nodes')
    if (command.args.length > 0 && (withdraw || member))
      command.error('error: --withdraw and --member take no user name')
  })

  runsWithController(command, async (client, account: string | undefined, options: Options) => {
    const { node: nodes, folder, member } = options
    if (account !== undefined)
      return enrol(client, { account, nodes, folder }, isAtGate ? { ...options, print: true } : options)
    if (options.withdraw) await client.call('enrolment.withdraw', { member, nodes })
    return standing(client, member)
  })
}
