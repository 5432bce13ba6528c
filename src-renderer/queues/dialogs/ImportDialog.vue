<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import type { Result } from '../../../src-main/contract/api'
import { checkFileSize } from '../../../src-main/model/file-size'
import { closeRoot, copyOf } from '../../../src-main/model/queues/edits'
import { formatPercentage } from '../../../src-main/model/units'
import { useAction } from '../../app/action'
import { t } from '../../app/i18n'
import { lab } from '../../app/lab'
import CheckField from '../../parts/CheckField.vue'
import ModalDialog from '../../parts/ModalDialog.vue'
import ProblemNote from '../../parts/ProblemNote.vue'
import SelectField from '../../parts/SelectField.vue'
import TableHead from '../../parts/TableHead.vue'
import { useQueues } from '../context'
import NoticeList from '../../parts/NoticeList.vue'

const props = defineProps<{ file: File }>()
const emit = defineEmits<{ close: [] }>()
const MOST_SHOWN = 200
const { propose } = useQueues()
const action = useAction()
const preview = shallowRef<Result<'queues.readHadoop'>>()
const defaultQueue = ref('')
const closesRoot = ref(false)
const leaves = computed(() => preview.value?.queues.filter(({ leaf }) => leaf).map(({ path }) => path) ?? [])

void action.run(async () => {
  checkFileSize(props.file.size)
  preview.value = await lab.call('queues.readHadoop', { text: await props.file.text() })
  defaultQueue.value = preview.value.plan.defaultQueue
})

function proceed({ plan: imported }: Result<'queues.readHadoop'>): void {
  emit('close')
  propose((plan) => {
    Object.assign(plan, copyOf(imported), { defaultQueue: defaultQueue.value })
    if (closesRoot.value) closeRoot(plan)
  })
}
</script>

<template>
  <ModalDialog :title="t('queues.importTitle', { file: file.name })" @close="emit('close')">
    <ProblemNote :problem="action.problem" />
    <template v-if="preview">
      <div class="scrolls">
        <table>
          <TableHead :terms="['queue', 'guarantee', 'maximum', 'weight']" />
          <tbody>
            <tr v-for="queue in preview.queues.slice(0, MOST_SHOWN)" :key="queue.path">
              <td class="wide">
                {{ queue.path }}
                <span v-if="queue.state === 'stopped'" class="error">{{ t('queues.stopped') }}</span>
              </td>
              <td>{{ formatPercentage(queue.guaranteedPercent) }}</td>
              <td>{{ formatPercentage(queue.maximumPercent) }}</td>
              <td>{{ queue.weight }}</td>
            </tr>
          </tbody>
        </table>
        <p v-if="preview.queues.length > MOST_SHOWN" class="muted">
          {{ t('queues.andMore', preview.queues.length - MOST_SHOWN) }}
        </p>
      </div>
      <NoticeList :notices="preview.notices" />
      <CheckField
        v-if="preview.notices.some(({ code }) => code === 'rootOpen')"
        v-model="closesRoot"
        :label="t('queues.closeRoot')"
        :hint="t('queues.closeRootHint')"
      />
      <SelectField
        v-model="defaultQueue"
        name="defaultQueue"
        :label="t('queueSettings.defaultQueue')"
        :options="leaves"
      />
    </template>
    <div class="row">
      <button class="primary" :disabled="!preview" @click="preview && proceed(preview)">
        {{ t('queues.review') }}
      </button>
      <button @click="emit('close')">{{ t('app.cancel') }}</button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.scrolls {
  max-height: 26vh;
}
</style>
