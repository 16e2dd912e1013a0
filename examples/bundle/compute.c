#include "compute.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define CHECK(call) require((call) >= VK_SUCCESS, #call)
// The address of a Vulkan structure, such as INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1).
#define INFO(type, tag, ...) &(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__}

typedef struct {
  VkInstance instance;
  VkPhysicalDevice physical;
  uint32_t queue_family;
  VkDevice device;
  VkBuffer buffer;
  VkDeviceMemory memory;
  VkDescriptorSetLayout set_layout;
  VkDescriptorPool descriptor_pool;
  VkDescriptorSet set;
  VkPipelineLayout layout;
  VkPipeline pipeline;
} Run;

static void require(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "error: Vulkan failed at %s\n", what);
  exit(EXIT_FAILURE);
}

static void open_device(Run *run) {
  CHECK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .flags = 0), NULL,
                         &run->instance));
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(run->instance, &count, &run->physical));
  require(count > 0, "finding a device");

  VkQueueFamilyProperties families[16];
  count = sizeof families / sizeof *families;
  vkGetPhysicalDeviceQueueFamilyProperties(run->physical, &count, families);
  while (!(families[run->queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    require(++run->queue_family < count, "finding a compute queue");
  const VkDeviceQueueCreateInfo *queue =
      INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = run->queue_family,
           .queueCount = 1, .pQueuePriorities = &(float){1});
  CHECK(vkCreateDevice(run->physical,
                       INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                            .pQueueCreateInfos = queue),
                       NULL, &run->device));
}

static void make_buffer(Run *run, VkDeviceSize size) {
  CHECK(vkCreateBuffer(run->device,
                       INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size,
                            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                       NULL, &run->buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(run->device, run->buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(run->physical, &kinds);
  // Vulkan promises every buffer a kind of memory that the host can read.
  const VkFlags shared = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t kind = 0;
  while (!(needs.memoryTypeBits >> kind & 1) || ~kinds.memoryTypes[kind].propertyFlags & shared)
    kind++;
  CHECK(vkAllocateMemory(run->device,
                         INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                              .allocationSize = needs.size, .memoryTypeIndex = kind),
                         NULL, &run->memory));
  CHECK(vkBindBufferMemory(run->device, run->buffer, run->memory, 0));
}

static void describe_buffer(Run *run) {
  const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  CHECK(vkCreateDescriptorSetLayout(
      run->device,
      INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
           .pBindings = &binding),
      NULL, &run->set_layout));
  const VkDescriptorPoolSize size = {type, 1};
  CHECK(vkCreateDescriptorPool(run->device,
                               INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                    .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size),
                               NULL, &run->descriptor_pool));
  CHECK(vkAllocateDescriptorSets(run->device,
                                 INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                      .descriptorPool = run->descriptor_pool,
                                      .descriptorSetCount = 1, .pSetLayouts = &run->set_layout),
                                 &run->set));
  const VkDescriptorBufferInfo whole = {run->buffer, 0, VK_WHOLE_SIZE};
  vkUpdateDescriptorSets(run->device, 1,
                         INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = run->set,
                              .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &whole),
                         0, NULL);
}

static void make_pipeline(Run *run, const uint32_t *code, size_t code_words) {
  CHECK(vkCreatePipelineLayout(run->device,
                               INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                    .setLayoutCount = 1, .pSetLayouts = &run->set_layout),
                               NULL, &run->layout));
  VkShaderModule shader;
  CHECK(vkCreateShaderModule(run->device,
                             INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                  .codeSize = code_words * sizeof *code, .pCode = code),
                             NULL, &shader));
  const VkPipelineShaderStageCreateInfo *stage =
      INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
           .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = shader, .pName = "main");
  CHECK(vkCreateComputePipelines(run->device, VK_NULL_HANDLE, 1,
                                 INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = *stage, .layout = run->layout),
                                 NULL, &run->pipeline));
  vkDestroyShaderModule(run->device, shader, NULL);
}

static void dispatch(const Run *run, uint32_t workgroups) {
  VkCommandPool pool;
  CHECK(vkCreateCommandPool(run->device,
                            INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                 .queueFamilyIndex = run->queue_family),
                            NULL, &pool));
  VkCommandBuffer commands;
  CHECK(vkAllocateCommandBuffers(run->device,
                                 INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandPool = pool, .commandBufferCount = 1),
                                 &commands));
  CHECK(vkBeginCommandBuffer(commands,
                             INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
  const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
  vkCmdBindPipeline(commands, point, run->pipeline);
  vkCmdBindDescriptorSets(commands, point, run->layout, 0, 1, &run->set, 0, NULL);
  vkCmdDispatch(commands, workgroups, 1, 1);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       INFO(VkMemoryBarrier, MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_HOST_READ_BIT),
                       0, NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));

  VkQueue queue;
  vkGetDeviceQueue(run->device, run->queue_family, 0, &queue);
  CHECK(vkQueueSubmit(
      queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
      VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
  vkDestroyCommandPool(run->device, pool, NULL);
}

void compute(const uint32_t *code, size_t code_words, uint32_t *results, uint32_t count) {
  Run run = {0};
  open_device(&run);
  make_buffer(&run, count * sizeof *results);
  describe_buffer(&run);
  make_pipeline(&run, code, code_words);
  dispatch(&run, count);

  void *mapped;
  CHECK(vkMapMemory(run.device, run.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  memcpy(results, mapped, count * sizeof *results);

  vkDestroyPipeline(run.device, run.pipeline, NULL);
  vkDestroyPipelineLayout(run.device, run.layout, NULL);
  vkDestroyDescriptorPool(run.device, run.descriptor_pool, NULL);
  vkDestroyDescriptorSetLayout(run.device, run.set_layout, NULL);
  vkDestroyBuffer(run.device, run.buffer, NULL);
  vkFreeMemory(run.device, run.memory, NULL);
  vkDestroyDevice(run.device, NULL);
  vkDestroyInstance(run.instance, NULL);
}
