<script setup lang="ts">
import { Pencil } from '@lucide/vue'
import { ref } from 'vue'
import type { QueuePlan } from '../../src-main/model/queues'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import QueueEditor from './QueueEditor.vue'
import QueueTree from './QueueTree.vue'

const { data: queues } = useLive('queues.list', ['queues', 'jobs', 'nodes'])
const editing = ref<QueuePlan>()

async function edit(): Promise<void> {
  editing.value = await lab.call('queues.plan', {})
}
</script>

<template>
  <div class="row">
    <h1 class="grow">{{ t('queues.title') }}</h1>
    <button v-if="!editing" @click="edit"><Pencil />{{ t('queues.edit') }}</button>
  </div>
  <QueueEditor v-if="editing" v-model="editing" @close="editing = undefined" />
  <QueueTree v-else-if="queues" :queues="queues" />
</template>
