import type { JobDescription } from '../contract/submission'
import type { Connection } from './connection'

/** Each member's saved jobs. */
export class TemplateTable {
  constructor(private readonly connection: Connection) {}

  names(member: string): string[] {
    const sql = 'SELECT name FROM templates WHERE member = ? ORDER BY name COLLATE NOCASE'
    return this.connection.all<{ name: string }>(sql, member).map(({ name }) => name)
  }

  find(member: string, name: string): JobDescription | undefined {
    const sql = 'SELECT job FROM templates WHERE member = ? AND name = ?'
    const [row] = this.connection.all<{ job: string }>(sql, member, name)
    return row && (JSON.parse(row.job) as JobDescription)
  }

  save(member: string, name: string, job: JobDescription): void {
    this.connection.write(
      'INSERT OR REPLACE INTO templates VALUES (?, ?, ?)',
      member,
      name,
      JSON.stringify(job),
    )
  }

  remove(member: string, name: string): void {
    this.connection.write('DELETE FROM templates WHERE member = ? AND name = ?', member, name)
  }

  renameMember(from: string, to: string): void {
    this.connection.write('UPDATE OR REPLACE templates SET member = ? WHERE member = ?', to, from)
  }
}
