<script setup lang="ts">
import { onMounted, shallowRef } from 'vue'
import type { DownloadRequest, Saved } from '../../src-main/contract/bridge'
import { formatBytes } from '../../src-main/model/units'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { useTransfer } from '../app/local'
import ModalDialog from '../parts/ModalDialog.vue'
import NoticeList from '../parts/NoticeList.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import TransferBar from '../parts/TransferBar.vue'

const { request } = defineProps<{ request: DownloadRequest }>()
defineEmits<{ close: [] }>()
const [action, transfer, saved] = [useAction(), useTransfer(), shallowRef<Saved>()]

const start = (overwrite: boolean) =>
  action.run(async () => (saved.value = await transfer.run('download', { ...request, overwrite })))
onMounted(() => start(false))
</script>

<template>
  <ModalDialog :title="t('files.downloading', { id: request.id })" @close="$emit('close')">
    <TransferBar :transfer="transfer" :label="t('files.download')" />
    <ProblemNote :problem="action.problem" />
    <template v-if="saved">
      <p role="status" class="grow">
        {{
          t(
            'files.saved',
            { files: saved.files.toLocaleString(), size: formatBytes(saved.bytes), folder: saved.folder },
            saved.files,
          )
        }}
        {{ saved.emptyTasks > 0 ? t('files.emptyTasks', saved.emptyTasks) : '' }}
        {{ saved.unfinished ? t('files.unfinished') : '' }}
      </p>
      <NoticeList :notices="[...saved.gaps, ...saved.unmatched]" />
    </template>
    <div v-if="!action.busy" class="row">
      <button v-if="action.problem?.code === 'wouldReplace'" class="danger" @click="start(true)">
        {{ t('files.overwrite') }}
      </button>
      <button @click="$emit('close')">{{ t('app.close') }}</button>
    </div>
  </ModalDialog>
</template>
