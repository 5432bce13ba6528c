export default {
  health: {
    checkAgain: 'Check again',
    copy: 'Copy command',
    tryLogout: 'Try a logout',
    tryingLogout:
      'Labyard has logged out, to see what that does to a task. It logs in again within a minute.',
  },
}
