<script setup lang="ts">
import { useLive } from '../app/lab'
import QueueWorkspace from './QueueWorkspace.vue'

const { data: inForce } = useLive('queues.plan', ['queues', 'offers'])
</script>

<template>
  <QueueWorkspace v-if="inForce" :in-force="inForce" />
</template>
