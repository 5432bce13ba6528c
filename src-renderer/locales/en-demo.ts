export default {
  demo: {
    label: 'Demo',
    banner:
      'This lab is simulated. Its machines and members are made up, nothing runs, and nothing is saved.',
    leave: 'Leave the demo',
    offer: 'No Linux machine at hand? Look around a simulated lab first. It touches none of your data.',
    open: 'Explore a demo lab',
    opening: 'Simulating a week…',
    runsHere: 'Simulated lab',
  },
}
