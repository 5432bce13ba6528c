<script setup lang="ts">
import { ArrowUpDown, Ban, Pause, Play, RotateCcw, Trash2 } from '@lucide/vue'
import { ref } from 'vue'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import DeleteFilesDialog from '../files/DeleteFilesDialog.vue'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import { forEachJob } from './bulk'
import ChangeJobDialog from './ChangeJobDialog.vue'

const { ids } = defineProps<{ ids: number[] }>()
const action = useAction()
const dialog = ref<'cancel' | 'change' | 'delete'>()
const each = (method: 'jobs.hold' | 'jobs.release' | 'jobs.cancel') =>
  forEachJob(ids, (id) => lab.call(method, { ids: [id] }))
const rerun = () => forEachJob(ids, (id) => lab.call('jobs.rerun', { id }))
</script>

<template>
  <div class="banner wrap" role="toolbar" :aria-label="t('jobs.selection')">
    <strong>{{ t('jobs.selected', ids.length) }}</strong>
    <slot />
    <span class="grow" />
    <button @click="action.run(() => each('jobs.hold'))"><Pause />{{ t('jobs.hold') }}</button>
    <button @click="action.run(() => each('jobs.release'))"><Play />{{ t('jobs.release') }}</button>
    <button @click="action.run(rerun)"><RotateCcw />{{ t('jobs.rerun') }}</button>
    <button @click="dialog = 'change'"><ArrowUpDown />{{ t('jobs.change') }}</button>
    <button class="danger" @click="dialog = 'delete'"><Trash2 />{{ t('files.delete') }}</button>
    <button class="danger" @click="dialog = 'cancel'"><Ban />{{ t('jobs.cancelMany') }}</button>
  </div>
  <ProblemNote :problem="action.problem" />
  <ChangeJobDialog v-if="dialog === 'change'" :ids="ids" @close="dialog = undefined" />
  <DeleteFilesDialog v-if="dialog === 'delete'" :ids="ids" @close="dialog = undefined" />
  <ConfirmDialog
    v-if="dialog === 'cancel'"
    :title="t('jobs.cancelManyQuestion', ids.length)"
    :confirm="t('jobs.cancelMany')"
    :decline="t('jobs.keepThem')"
    :work="() => each('jobs.cancel')"
    @close="dialog = undefined"
  >
    <p>{{ t('jobs.cancelManyLead') }}</p>
  </ConfirmDialog>
</template>
