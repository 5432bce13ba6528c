<script setup lang="ts">
import { ref } from 'vue'
import { useLive } from '../app/lab'
import QueueWorkspace from './QueueWorkspace.vue'

const label = ref('')
const { data: inForce } = useLive('queues.plan', ['queues', 'offers'])
const { data: views } = useLive('queues.list', ['queues', 'jobs', 'offers'], () => ({ label: label.value }))
const { data: members } = useLive('members.list', ['members'])
const { data: groups } = useLive('groups.list', ['members'])
</script>

<template>
  <QueueWorkspace
    v-if="inForce"
    v-model:label="label"
    :in-force="inForce"
    :views="views ?? []"
    :members="members ?? []"
    :groups="groups ?? []"
  />
</template>
