<script setup lang="ts">
import { RouterLink } from 'vue-router'
import type { NodeDetail } from '../../src-main/contract/views'
import { formatBytes, formatResources } from '../../src-main/model/units'
import { t } from '../app/i18n'
import TableHead from '../parts/TableHead.vue'

defineProps<{ tasks: NodeDetail['tasks'] }>()
</script>

<template>
  <table>
    <TableHead :terms="['id', 'job', 'member', 'request', 'using', 'diskIo']" />
    <tbody>
      <tr v-for="({ jobId, jobName, member, request, usage }, index) in tasks" :key="index">
        <td class="muted">{{ jobId }}</td>
        <td class="wide">
          <div class="clip">
            <RouterLink :to="`/jobs/${jobId}`">{{ jobName }}</RouterLink>
          </div>
        </td>
        <td>{{ member }}</td>
        <td>{{ formatResources(request) }}</td>
        <td>{{ usage && formatResources({ ...usage, gpus: 0 }) }}</td>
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
