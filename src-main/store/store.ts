import { randomBytes } from 'node:crypto'
import { dirname, join } from 'node:path'
import type { AlertDocuments } from '../model/alerts'
import type { LabNode } from '../model/node'
import type { Member } from '../model/members'
import type { RecoveryDocuments } from '../model/recovery'
import type { Retention } from '../model/retention'
import type { Settings } from '../model/settings'
import { Archives } from './archives'
import { AttemptTable } from './attempt-table'
import { Connection, type ConnectionOptions } from './connection'
import { HistoryTables } from './history-tables'
import { JobTable } from './job-table'
import { ReportTable } from './report-table'
import { SeriesTable } from './series-table'
import { StageTable } from './stage-table'
import { TemplateTable } from './template-table'
import { UseTable } from './use-table'

interface Documents extends AlertDocuments, RecoveryDocuments {
  settings: Settings
  people: { members: Member[]; groups: string[] }
  /** Random. It keeps this lab's files on a node apart from another lab's. */
  labId: string
  /** Random, in hexadecimal. Archives' ids follow from it and their content. */
  archiveKey: string
  retention: Retention
}

export class Store {
  readonly jobs: JobTable
  readonly attempts: AttemptTable
  readonly stages: StageTable
  readonly templates: TemplateTable
  readonly archives: Archives
  readonly history: HistoryTables
  readonly use: UseTable
  readonly report: ReportTable
  readonly series: SeriesTable
  private readonly connection: Connection

  constructor(file: string, options: ConnectionOptions, folder = dirname(file)) {
    this.connection = new Connection(file, options)
    this.history = new HistoryTables(this.connection)
    this.jobs = new JobTable(this.connection)
    this.attempts = new AttemptTable(this.connection)
    this.stages = new StageTable(this.connection)
    this.templates = new TemplateTable(this.connection)
    this.archives = new Archives(this.connection, join(folder, 'archives'), () => this.archiveKey())
    this.use = new UseTable(this.connection)
    this.report = new ReportTable(this.connection)
    this.series = new SeriesTable(this.connection)
  }

  committed(): Promise<void> {
    return this.connection.committed()
  }

  checkRoom(): void {
    this.connection.checkRoom()
  }

  close(): void {
    this.connection.close()
  }

  document<Key extends keyof Documents>(key: Key): Documents[Key] | undefined {
    const [row] = this.connection.all<{ value: string }>('SELECT value FROM documents WHERE key = ?', key)
    return row && (JSON.parse(row.value) as Documents[Key])
  }

  saveDocument<Key extends keyof Documents>(key: Key, value: Documents[Key]): void {
    this.connection.write('INSERT OR REPLACE INTO documents VALUES (?, ?)', key, JSON.stringify(value))
  }

  renameMember(from: string, to: string): void {
    for (const table of [this.jobs, this.use, this.report, this.templates]) table.renameMember(from, to)
  }

  nodes(): LabNode[] {
    const rows = this.connection.all<{ record: string }>('SELECT record FROM nodes')
    return rows.map(({ record }) => JSON.parse(record) as LabNode)
  }

  saveNode(node: LabNode): void {
    this.connection.write('INSERT OR REPLACE INTO nodes VALUES (?, ?)', node.id, JSON.stringify(node))
  }

  deleteNode(id: string): void {
    this.connection.write('DELETE FROM nodes WHERE id = ?', id)
  }

  private archiveKey(): Buffer {
    const key = this.document('archiveKey') ?? randomBytes(32).toString('hex')
    this.saveDocument('archiveKey', key)
    return Buffer.from(key, 'hex')
  }
}
