export default {
  recovery: {
    superseded:
      'Another copy of this lab has taken its nodes over. This one has stood down, and starts nothing.',
    restored: 'The backup of {time} was restored.',
    behind: 'The nodes have run work that this copy of the lab does not know.',
    unconfirmed:
      'The lab has gone back to an earlier record. One member may have been removed or changed since. They and their jobs wait until you confirm them. | The lab has gone back to an earlier record. {n} members may have been removed or changed since. They and their jobs wait until you confirm them.',
    unconfirmedMark: 'unconfirmed',
    takeOver: {
      button: 'Take over',
      question: 'Take the lab over?',
      lead: 'The other controller stands down. Jobs that were submitted to it are not known here: those that run carry on, and the rest do not start. Jobs here are held until the nodes have said what they ran.',
    },
    release: {
      button: 'Release jobs',
      question: 'Release jobs without every node?',
      lead: 'A job that has run meanwhile on a node that does not answer still seems to be waiting, and will run again.',
    },
    strays: {
      button: 'Stop them',
      question: 'Stop the tasks on {name} that are no job’s?',
      lead: 'Someone may still be waiting for their results. Their files stay.',
    },
    members: {
      button: 'Review members',
      question: 'Who is still a member?',
      lead: 'These are the members and rights of the earlier record. Tick those who still belong, and change or remove the others under Members.',
      all: 'Tick all',
      confirm: 'Confirm',
    },
  },
}
