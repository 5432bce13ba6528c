<script setup lang="ts">
import { computed, provide, toRef, watchEffect } from 'vue'
import type { MemberView, PlanView, QueueView } from '../../src-main/contract/views'
import { useStanding } from '../app/standing'
import DraftBar from './DraftBar.vue'
import QueueInspector from './QueueInspector.vue'
import QueueToolbar from './QueueToolbar.vue'
import { QUEUES } from './context'
import ReviewDialog from './dialogs/ReviewDialog.vue'
import { createEditor } from './editor'
import QueueSettings from './settings/QueueSettings.vue'
import QueueTree from './tree/QueueTree.vue'

const props = defineProps<{
  inForce: PlanView
  views: QueueView[]
  members: MemberView[]
  groups: string[]
}>()
const label = defineModel<string>('label', { required: true })
const editor = createEditor(toRef(props, 'inForce'), label)
const { isEditing, reviewing, selected } = editor
const { isAdmin } = useStanding()
// A draft outlives the right to apply it.
watchEffect(() => isAdmin.value || editor.discard())

provide(QUEUES, {
  ...editor,
  live: computed(() => new Map(props.views.map((view) => [view.path, view]))),
  members: toRef(props, 'members'),
  groups: toRef(props, 'groups'),
})
</script>

<template>
  <QueueToolbar />
  <div class="workspace">
    <QueueTree />
    <aside class="panel stack" :aria-label="selected.path">
      <QueueSettings v-if="isEditing" />
      <QueueInspector v-else />
    </aside>
  </div>
  <DraftBar v-if="isEditing" />
  <ReviewDialog v-if="reviewing" />
</template>

<style scoped>
.workspace {
  display: grid;
  flex: 1 1 0;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(250px, 30%, 400px);
  gap: 14px;
  min-height: 260px;
}
aside {
  overflow: auto;
}
</style>
