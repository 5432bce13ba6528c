<script setup lang="ts">
import { RouterLink } from 'vue-router'
import type { NodeDetail } from '../../src-main/contract/views'
import { formatBytes, formatResources } from '../../src-main/model/units'
import { t } from '../app/i18n'
import MemberName from '../parts/MemberName.vue'
import TableHead from '../parts/TableHead.vue'
import WarningNote from '../parts/WarningNote.vue'

defineProps<{ tasks: NodeDetail['tasks'] }>()
</script>

<template>
  <table>
    <TableHead :terms="['id', 'job', 'member', 'request', 'using', 'diskIo']" />
    <tbody>
      <tr
        v-for="({ jobId, jobName, member, request, gpuMemoryMiB, usage, warnings }, index) in tasks"
        :key="index"
      >
        <td class="muted">{{ jobId }}</td>
        <td class="wide">
          <div class="clip">
            <RouterLink :to="`/jobs/${jobId}`">{{ jobName || t('jobs.numbered', { id: jobId }) }}</RouterLink>
          </div>
          <WarningNote v-for="warning in warnings" :key="warning.code" :warning="warning" />
        </td>
        <td><MemberName :name="member" /></td>
        <td>{{ formatResources(request, gpuMemoryMiB) }}</td>
        <td>{{ usage && formatResources({ ...usage, gpus: 0 }, usage.gpuMemoryMiB) }}</td>
        <td>
          {{
            usage &&
            t('nodes.readWrite', {
              read: formatBytes(usage.diskReadRate),
              written: formatBytes(usage.diskWriteRate),
            })
          }}
        </td>
      </tr>
    </tbody>
  </table>
</template>
