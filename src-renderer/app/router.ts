import { createRouter, createWebHashHistory } from 'vue-router'
import JobScreen from '../jobs/JobScreen.vue'
import JobsScreen from '../jobs/JobsScreen.vue'
import MembersScreen from '../members/MembersScreen.vue'
import NodeScreen from '../nodes/NodeScreen.vue'
import NodesScreen from '../nodes/NodesScreen.vue'
import OverviewScreen from '../overview/OverviewScreen.vue'
import QueuesScreen from '../queues/QueuesScreen.vue'
import SettingsScreen from '../settings/SettingsScreen.vue'
import SubmitScreen from '../submit/SubmitScreen.vue'
import UsageScreen from '../use/UsageScreen.vue'

export const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: '/', redirect: '/overview' },
    { path: '/overview', component: OverviewScreen },
    { path: '/jobs', component: JobsScreen },
    { path: '/jobs/:id', component: JobScreen, props: ({ params }) => ({ id: Number(params.id) }) },
    { path: '/submit', component: SubmitScreen },
    { path: '/queues', component: QueuesScreen },
    { path: '/nodes', component: NodesScreen },
    { path: '/nodes/:name', name: 'node', component: NodeScreen, props: true },
    { path: '/members', component: MembersScreen },
    { path: '/usage', component: UsageScreen },
    { path: '/settings', component: SettingsScreen },
  ],
})
