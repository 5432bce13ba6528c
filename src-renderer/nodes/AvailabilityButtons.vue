<script setup lang="ts">
import { Hand, Play, Wrench } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { NodeDetail } from '../../src-main/contract/views'
import { parseDuration } from '../../src-main/model/units'
import type { Action } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { useStanding } from '../app/standing'
import CheckField from '../parts/CheckField.vue'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import TextField from '../parts/TextField.vue'

const { node } = defineProps<{ node: NodeDetail; action: Action }>()
const { isAdmin } = useStanding()
const dialog = ref<'takeBack' | 'drain'>()
const [time, move] = [ref('4h'), ref(false)]
const restartable = computed(() => node.tasks.filter((task) => task.restartable).length)
const staying = computed(() => node.tasks.length - restartable.value)
const has = (...codes: string[]) => node.problems.some(({ code }) => codes.includes(code))

const takeBack = () =>
  lab.call('nodes.takeBack', { name: node.name, seconds: parseDuration(time.value, 'seconds') })
const drain = () => lab.call('nodes.drain', { name: node.name, move: move.value })
const resume = () => lab.call('nodes.resume', { name: node.name })
</script>

<template>
  <button v-if="has('draining', 'takenBack', 'tasksFailing')" class="primary" @click="action.run(resume)">
    <Play />{{ t('nodes.resume') }}
  </button>
  <button @click="dialog = 'takeBack'"><Hand />{{ t('nodes.takeBack') }}</button>
  <button v-if="isAdmin && !has('draining')" @click="dialog = 'drain'">
    <Wrench />{{ t('nodes.drain') }}
  </button>

  <ConfirmDialog
    v-if="dialog === 'takeBack'"
    :title="t('nodes.takeBackQuestion', { name: node.name })"
    :confirm="t('nodes.takeBackConfirm')"
    :work="takeBack"
    @close="dialog = undefined"
  >
    <p>
      {{ t('nodes.takeBackLead') }}
      <template v-if="restartable > 0">{{ t('nodes.tasksMove', restartable) + ' ' }}</template>
      <template v-if="staying > 0">{{ t('nodes.tasksStay', staying) }}</template>
    </p>
    <TextField
      v-model="time"
      name="seconds"
      :label="t('nodes.takeBackFor')"
      :hint="t('nodes.takeBackHint')"
    />
  </ConfirmDialog>
  <ConfirmDialog
    v-if="dialog === 'drain'"
    :title="t('nodes.drainQuestion', { name: node.name })"
    :confirm="t('nodes.drain')"
    :work="drain"
    @close="dialog = undefined"
  >
    <p>{{ t('nodes.drainLead') }}</p>
    <CheckField v-if="restartable > 0" v-model="move" :label="t('nodes.drainMove', restartable)" />
  </ConfirmDialog>
</template>
