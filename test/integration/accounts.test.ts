import { describe, expect, test } from 'vitest'
import { EnrolledLab } from '../lab/enrolled-lab'
import { hasAccounts } from '../lab/machine'

describe.skipIf(!hasAccounts)('a member’s jobs', () => {
  test('wait until they enrol, and then run under their own account', async () => {
    const lab = await EnrolledLab.open()
    await lab.node('one')
    const id = await lab.as('ada').submit('id -un')
    expect(await lab.whyWaiting(id)).toBe('notEnrolled')
    const ada = await lab.enrol('ada')
    expect(await ada.ended(id)).toMatchObject({ runsAs: 'ada', tasks: [{ account: 'ada' }] })
    expect(await ada.log(id)).toBe('ada\n')
    expect(await lab.printed('id -un')).toBe('lab')
  })
})
