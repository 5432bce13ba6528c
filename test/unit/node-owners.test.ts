import { expect, test } from 'vitest'
import { ClockedLab } from '../lab/clocked-lab'

test('a node’s owner may take it back and return it, under any later name, but may not end a drain', async () => {
  const lab = await ClockedLab.open()
  const as = (name, method, input) => lab.call(method, { name: 'n', ...input }, name)
  const node = () => lab.call('nodes.show', { name: 'n' })
  for (const name of ['bo', 'cy']) await lab.call('members.add', { name })
  await expect(lab.call('nodes.update', { name: 'n', folder: '/', owner: 'nobody' })).rejects.toThrow(
    'unknownMember',
  )
  await lab.call('nodes.update', { name: 'n', folder: '~', owner: 'bo' })
  await lab.call('members.update', { name: 'bo', newName: 'bob' })

  await expect(as('cy', 'nodes.takeBack', { seconds: 60 })).rejects.toThrow('notYourNode')
  await expect(as('bob', 'nodes.drain')).rejects.toThrow('adminsOnly')
  await as('bob', 'nodes.takeBack', { seconds: 60 })
  expect((await node()).state).toBe('paused')
  await lab.call('nodes.drain', { name: 'n' })
  await as('bob', 'nodes.resume')
  expect((await node()).problems.map(({ code }) => code)).toEqual(['draining'])

  await lab.call('members.remove', { name: 'bob' })
  expect((await node()).settings.owner).toBeUndefined()
})
