mod spvld_api {
use spvld as module;
use spvld::{Builder, Call, CallGraph, Contribution, Diagnostic, EntryPoint, Error, Input, LibraryUse, Linked, Options,
  Pack, Part, PartKind, Phase, Printable, Problem, Step, TargetEnv, assemble, demangle, disassemble, link, split};
implements!([] Builder: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
functions!(Builder [T: spvld::builder::Handle] (&mut Builder, T, &[spvld::builder::Decoration<'_>]) -> T: decorated);
functions!(Builder [] (&Builder) -> TargetEnv: target);
functions!(Builder [] (&Builder, spvld::builder::Value) -> Option<spvld::builder::Type>: type_of);
functions!(Builder [] (&mut Builder) -> spvld::builder::Type: declare_struct declare_distinct_struct type_void type_bool
  type_sampler type_event type_device_event type_reserve_id type_queue type_pipe_storage type_named_barrier
  type_ray_query_khr type_hit_object_nv type_hit_object_ext type_acceleration_structure_khr
  type_acceleration_structure_nv type_avc_ime_payload_intel type_avc_ref_payload_intel type_avc_sic_payload_intel
  type_avc_mce_payload_intel type_avc_mce_result_intel type_avc_ime_result_intel
  type_avc_ime_result_single_reference_streamout_intel type_avc_ime_result_dual_reference_streamout_intel
  type_avc_ime_single_reference_streamin_intel type_avc_ime_dual_reference_streamin_intel type_avc_ref_result_intel
  type_avc_sic_result_intel type_task_sequence_altera type_task_sequence_intel);
functions!(Builder [] (&mut Builder) -> spvld::builder::Value: decoration_group);
functions!(Builder [] (&mut Builder, &[spvld::builder::Type]) -> (): type_struct_continued_intel);
functions!(Builder [] (&mut Builder, &[spvld::builder::Type]) -> spvld::builder::Type: distinct_struct type_struct);
functions!(Builder [] (&mut Builder, &[spvld::builder::Value]) -> (): constant_composite_continued_intel
  spec_constant_composite_continued_intel);
functions!(Builder [] (&mut Builder, &[spvld::builder::Value]) -> spvld::builder::Value: alias_scope_list_decl_intel);
functions!(Builder [] (&mut Builder, &str) -> (): source_continued source_extension require_extension module_processed);
functions!(Builder [] (&mut Builder, &str) -> spvld::builder::Type: type_opaque);
functions!(Builder [] (&mut Builder, &str) -> spvld::builder::Value: string ext_inst_import constant_string_amdx
  spec_constant_string_amdx asm_target_intel);
functions!(Builder [] (&mut Builder, &str, &[(&str, spvld::builder::Id)]) -> Result<spvld::builder::Assembled, Error>:
  assemble);
functions!(Builder [] (&mut Builder, &str, spvld::builder::Type) -> spvld::builder::Function: declare_graph_arm);
functions!(Builder [] (&mut Builder, &str, spvld::builder::Type, &[spvld::builder::Type]) -> spvld::builder::Function:
  declare_function);
functions!(Builder [] (&mut Builder, Option<spvld::builder::Value>) -> spvld::builder::Value: alias_domain_decl_intel);
functions!(Builder [] (&mut Builder, impl Into<spvld::builder::Id>, &str) -> (): name export import);
functions!(Builder [] (&mut Builder, impl Into<spvld::builder::Id>, spvld::builder::Decoration<'_>) -> (): decorate);
functions!(Builder [] (&mut Builder, spvld::builder::Function) -> spvld::builder::Body<'_>: body);
functions!(Builder [] (&mut Builder, spvld::builder::Function, &str, &[spvld::builder::Value]) -> ():
  graph_entry_point_arm);
functions!(Builder [] (&mut Builder, spvld::builder::Function, spvld::builder::ExecutionMode) -> (): execution_mode);
functions!(Builder [] (&mut Builder, spvld::builder::Function, spvld::spirv::ExecutionModel, &str) -> (): entry_point);
functions!(Builder [] (&mut Builder, spvld::builder::Function, spvld::spirv::FunctionControl) -> (): function_control);
functions!(Builder [] (&mut Builder, spvld::builder::Type) -> spvld::builder::Type: type_sampled_image
  type_runtime_array type_node_payload_array_amdx type_vme_image_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Type) -> spvld::builder::Value: undef constant_true constant_false
  constant_null spec_constant_true spec_constant_false poison_khr);
functions!(Builder [] (&mut Builder, spvld::builder::Type, &[(u32, spvld::builder::Decoration<'_>)]) ->
  spvld::builder::Type: with_decorated_members);
functions!(Builder [] (&mut Builder, spvld::builder::Type, &[spvld::builder::Type]) -> (): define_struct);
functions!(Builder [] (&mut Builder, spvld::builder::Type, &[spvld::builder::Type]) -> spvld::builder::Type:
  type_function);
functions!(Builder [] (&mut Builder, spvld::builder::Type, &[spvld::builder::Value]) -> spvld::builder::Value:
  constant_composite spec_constant_composite);
functions!(Builder [] (&mut Builder, spvld::builder::Type, &[spvld::spirv::Capability]) -> spvld::builder::Value:
  spec_constant_capabilities_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Type, &[u32]) -> spvld::builder::Value: constant_data_khr
  spec_constant_data_khr);
functions!(Builder [] (&mut Builder, spvld::builder::Type, Option<spvld::builder::Value>, Option<spvld::builder::Value>)
  -> spvld::builder::Type: type_tensor_arm);
functions!(Builder [] (&mut Builder, spvld::builder::Type, impl Into<spvld::builder::Number>) -> spvld::builder::Value:
  constant spec_constant);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::builder::Function) -> spvld::builder::Value:
  constant_function_pointer_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::builder::Type) -> spvld::builder::Value:
  constant_size_of_ext);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::builder::Type, spvld::builder::Value, &str, &str) ->
  spvld::builder::Value: asm_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::builder::Value) -> spvld::builder::Type: type_array
  type_vector_id_ext type_cooperative_vector_nv);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::builder::Value) -> spvld::builder::Value:
  constant_composite_replicate_ext spec_constant_composite_replicate_ext);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::builder::Value, spvld::builder::Value,
  spvld::builder::Value) -> spvld::builder::Type: type_cooperative_matrix_nv);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::builder::Value, spvld::builder::Value,
  spvld::builder::Value, spvld::builder::Value) -> spvld::builder::Type: type_cooperative_matrix_khr);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::builder::Value, u32, &[spvld::builder::Id]) ->
  spvld::builder::Value: global_ext_inst global_ext_inst_with_forward_refs_khr);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::spirv::Dim, u32, u32, u32, u32,
  spvld::spirv::ImageFormat, Option<spvld::spirv::AccessQualifier>) -> spvld::builder::Type: type_image);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::spirv::Op, &[spvld::builder::Value], &[u32]) ->
  spvld::builder::Value: spec_constant_op);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::spirv::SamplerAddressingMode, u32,
  spvld::spirv::SamplerFilterMode) -> spvld::builder::Value: constant_sampler);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::spirv::StorageClass) -> spvld::builder::Value:
  global_variable declare_global);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::spirv::StorageClass, Option<spvld::builder::Type>,
  Option<spvld::builder::Value>) -> spvld::builder::Value: untyped_variable_khr);
functions!(Builder [] (&mut Builder, spvld::builder::Type, spvld::spirv::StorageClass, Option<spvld::builder::Value>) ->
  spvld::builder::Value: variable);
functions!(Builder [] (&mut Builder, spvld::builder::Type, u32) -> spvld::builder::Type: type_vector type_matrix);
functions!(Builder [] (&mut Builder, spvld::builder::Type, u32) -> spvld::builder::Value: graph_constant_arm);
functions!(Builder [] (&mut Builder, spvld::builder::Type, u32, &[u32]) -> spvld::builder::Value:
  spec_constant_target_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Type, u32, &str) -> (): member_name);
functions!(Builder [] (&mut Builder, spvld::builder::Type, u32, spvld::builder::Decoration<'_>) -> (): member_decorate);
functions!(Builder [] (&mut Builder, spvld::builder::Type, u32, u32, u32) -> spvld::builder::Value:
  constant_pipe_storage);
functions!(Builder [] (&mut Builder, spvld::builder::Type, u32, u32, u32, u32) -> spvld::builder::Value:
  spec_constant_architecture_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Value, &[(spvld::builder::Type, u32)]) -> ():
  group_member_decorate);
functions!(Builder [] (&mut Builder, spvld::builder::Value, &[spvld::builder::Id]) -> (): group_decorate);
functions!(Builder [] (&mut Builder, spvld::builder::Value, &str) -> (): conditional_extension_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Value, Option<spvld::builder::Value>) -> (): define_global);
functions!(Builder [] (&mut Builder, spvld::builder::Value, Option<spvld::builder::Value>) -> spvld::builder::Value:
  alias_scope_decl_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Value, spvld::builder::Value) -> spvld::builder::Type:
  type_tensor_layout_nv);
functions!(Builder [] (&mut Builder, spvld::builder::Value, spvld::builder::Value, &[spvld::builder::Value]) ->
  spvld::builder::Type: type_tensor_view_nv);
functions!(Builder [] (&mut Builder, spvld::builder::Value, spvld::spirv::Capability) -> ():
  conditional_capability_intel);
functions!(Builder [] (&mut Builder, spvld::builder::Value, spvld::spirv::ExecutionModel, spvld::builder::Function,
  &str, &[spvld::builder::Value]) -> (): conditional_entry_point_intel);
functions!(Builder [] (&mut Builder, spvld::spirv::AccessQualifier) -> spvld::builder::Type: type_pipe
  type_buffer_surface_intel);
functions!(Builder [] (&mut Builder, spvld::spirv::AddressingModel, spvld::spirv::MemoryModel) -> (): memory_model);
functions!(Builder [] (&mut Builder, spvld::spirv::Capability) -> (): require_capability);
functions!(Builder [] (&mut Builder, spvld::spirv::SourceLanguage, u32, Option<spvld::builder::Value>, Option<&str>) ->
  (): source);
functions!(Builder [] (&mut Builder, spvld::spirv::StorageClass) -> spvld::builder::Type: type_untyped_pointer_khr
  type_buffer_ext);
functions!(Builder [] (&mut Builder, spvld::spirv::StorageClass, spvld::builder::Type) -> spvld::builder::Type:
  type_pointer);
functions!(Builder [] (&mut Builder, u32) -> (): sampler_image_addressing_mode_nv);
functions!(Builder [] (&mut Builder, u32, &[spvld::builder::Type]) -> spvld::builder::Type: type_graph_arm);
functions!(Builder [] (&mut Builder, u32, Option<spvld::spirv::FPEncoding>) -> spvld::builder::Type: type_float);
functions!(Builder [] (&mut Builder, u32, bool) -> spvld::builder::Type: type_int);
functions!(Builder [] (Builder) -> Result<Input, Error>: into_input);
functions!(Builder [] (Builder) -> Result<Linked, Error>: finish);
functions!(Builder [] (impl Into<String>, TargetEnv) -> Builder: new);
fields!([] Call { name: String, file: String, is_entry_point: bool, callees: Vec<usize> });
implements!([] Call: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
fields!([] CallGraph { functions: Vec<Call> });
implements!([] CallGraph: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
fields!([] Contribution { file: String, what: String, bytes: usize });
implements!([] Contribution: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe
  + std::panic::UnwindSafe);
implements!([] Diagnostic: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
functions!(Diagnostic [] (&Diagnostic) -> &[String]: notes files);
functions!(Diagnostic [] (&Diagnostic) -> &str: message);
functions!(Diagnostic [] (&Diagnostic) -> Option<&str>: help symbol);
functions!(Diagnostic [] (&Diagnostic) -> Problem: problem);
functions!(Diagnostic [] (&Diagnostic) -> bool: is_error);
fields!([] EntryPoint { name: String, model: spvld::spirv::ExecutionModel });
implements!([] EntryPoint: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
implements!([] Error: Clone + Eq + From<Diagnostic> + PartialEq + Send + Sync + Unpin + std::error::Error +
  std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
functions!(Error [] (&Error) -> &[Diagnostic]: diagnostics);
implements!([] Input: Clone + Send + Sync + Unpin + std::fmt::Debug);
functions!(Input [] (&Input) -> &str: name);
functions!(Input [] (&Input) -> Result<Vec<Part>, Error>: parts dxil_parts);
functions!(Input [] (&Input) -> Result<spvld::inspect::Description, Error>: describe);
functions!(Input [] (impl Into<String>, Vec<u32>) -> Result<Input, Error>: from_words);
functions!(Input [] (impl Into<String>, impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Input, Error>: new);
functions!(Input [] (impl Into<String>, impl AsRef<[u8]> + Send + Sync + 'static, Option<TargetEnv>) -> Result<Input,
  Error>: for_target);
fields!([] LibraryUse { file: String, precompiled_for: Option<TargetEnv> });
implements!([] LibraryUse: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
implements!([] Linked: Send + Sync + Unpin + std::fmt::Debug);
functions!(Linked [] (&Linked) -> &[Diagnostic]: warnings);
functions!(Linked [] (&Linked) -> &[Phase]: phases);
functions!(Linked [] (&Linked) -> CallGraph: call_graph);
functions!(Linked [] (&Linked) -> Vec<Contribution>: contributions);
functions!(Linked [] (&Linked) -> Vec<EntryPoint>: entry_points);
functions!(Linked [] (&Linked) -> Vec<LibraryUse>: libraries);
functions!(Linked [] (&Linked) -> Vec<u32>: to_words);
functions!(Linked [] (&Linked) -> Vec<u8>: to_bytes);
functions!(Linked [] (&Linked) -> spvld::spirv::Version: version);
functions!(Linked [] (&Linked, &str) -> Option<Vec<Step>>: why_live);
functions!(Linked [] (&Linked, impl std::io::Write) -> std::io::Result<()>: write_to);
fields!([] Options { create_library: bool, stub_entry: bool, allow_partial_linkage: bool, allow_multiple_definition:
  bool, no_gc: bool, entries: Vec<String>, exports: Vec<String>, imports: Vec<String>, rename_entries: Vec<(String,
  String)>, fold_wrappers: bool, strip_debug: bool, strict: bool, use_highest_version: bool, allow_pointer_mismatch:
  bool, target_env: Option<TargetEnv>, no_precompiled: bool, whole_archive: bool, verify_ids: bool, fatal_warnings:
  bool, time: bool });
implements!([] Options: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
implements!([] Pack: Clone + Default + Send + Sync + Unpin + std::fmt::Debug);
functions!(Pack [] (&Pack) -> &[Input]: modules);
functions!(Pack [] (&Pack) -> Result<Vec<u8>, Error>: finish);
functions!(Pack [] (&mut Pack, &Input) -> Result<(), Error>: add);
functions!(Pack [] (&mut Pack, TargetEnv, &Input) -> Result<(), Error>: embed_spirv);
functions!(Pack [] () -> Pack: new);
fields!([] Part { name: String, kind: PartKind, target: Option<String>, bytes: Vec<u8> });
implements!([] Part: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
constants!(PartKind: Module PrecompiledSpirv Dxil);
implements!([] PartKind: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
fields!([] Phase { name: &'static str, time: std::time::Duration });
implements!([] Phase: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
all_fields!(['a] Printable { 0: &'a str });
implements!(['a] Printable<'a>: Clone + Copy + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
constants!(Problem: BadInput DuplicateSymbol UndefinedSymbol TypeMismatch EntryPoint ExecutionMode Stage SharedState
  Version Model Cycle Limit Misuse);
implements!([] Problem: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
functions!(Problem [] (Problem) -> &'static str: code);
fields!([] Step { what: String, file: String });
implements!([] Step: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
implements!([] TargetEnv: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display +
  std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr<Err = Error>);
functions!(TargetEnv [] () -> impl Iterator<Item = TargetEnv>: all);
functions!(TargetEnv [] (TargetEnv) -> &'static str: name);
functions!(TargetEnv [] (TargetEnv) -> spvld::spirv::Version: version);
functions!(module [] (&str, &str, Option<TargetEnv>) -> Result<Vec<u32>, Error>: assemble);
functions!(module [] (&str) -> String: demangle);
functions!(module [] (&str, &[u32]) -> Result<String, Error>: disassemble);
functions!(module [] (&[Input], &Options) -> Result<Linked, Error>: link);
functions!(module [] (&[Input], &Options) -> Result<Vec<Linked>, Error>: split);
}

mod spvld_builder_api {
use spvld::builder as module;
use spvld::builder::{AccessQualifier, AddressingModel, Assembled, Block, Body, Builder, BuiltIn, Capability,
  ComponentType, CooperativeMatrixLayout, CooperativeMatrixOperands, CooperativeMatrixReduce, CooperativeMatrixUse,
  CooperativeVectorMatrixLayout, Decoration, Dim, ExecutionMode, ExecutionModel, FPDenormMode, FPEncoding,
  FPFastMathMode, FPOperationMode, FPRoundingMode, FragmentShadingRate, Function, FunctionControl,
  FunctionParameterAttribute, GatherModes, GroupOperation, Handle, HostAccessQualifier, Id, ImageChannelDataType,
  ImageChannelOrder, ImageFormat, ImageOperands, InitializationModeQualifier, KernelEnqueueFlags, KernelProfilingInfo,
  LinkageType, LoadCacheControl, LoopControl, MatrixMultiplyAccumulateOperands, MemoryAccess, MemoryModel,
  MemorySemantics, NamedMaximumNumberOfRegisters, Number, OverflowModes, PackedVectorFormat, QuantizationModes,
  RawAccessChainOperands, RayFlags, RayQueryCandidateIntersectionType, RayQueryCommittedIntersectionType,
  RayQueryIntersection, SamplerAddressingMode, SamplerFilterMode, Scope, SelectionControl, SourceLanguage, StorageClass,
  StoreCacheControl, TensorAddressingOperands, TensorClampMode, TensorOperands, Type, Value};
const _: fn(AccessQualifier) -> spvld::spirv::AccessQualifier = |same| same;
const _: fn(AddressingModel) -> spvld::spirv::AddressingModel = |same| same;
implements!([] Assembled: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
functions!(Assembled [T: Handle] (&Assembled, &str) -> Result<T, spvld::Error>: get);
implements!([] Block: Clone + Copy + Eq + Handle + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
implements!(['b] Body<'b>: Send + Sync + Unpin + std::fmt::Debug + std::ops::Deref<Target = Builder> +
  std::ops::DerefMut + std::panic::RefUnwindSafe);
functions!(Body [] (&Body<'_>) -> Block: current_block);
functions!(Body [] (&Body<'_>) -> Function: function);
functions!(Body [] (&Body<'_>) -> bool: is_terminated);
functions!(Body [] (&mut Body<'_>) -> (): nop emit_vertex end_primitive kill return_void unreachable no_line
  graph_end_arm terminate_invocation ignore_intersection_khr terminate_ray_khr ignore_intersection_nv terminate_ray_nv
  begin_invocation_interlock_ext end_invocation_interlock_ext demote_to_helper_invocation
  demote_to_helper_invocation_ext);
functions!(Body [] (&mut Body<'_>) -> Block: new_block);
functions!(Body [] (&mut Body<'_>, &[Value]) -> (): composite_construct_continued_intel);
functions!(Body [] (&mut Body<'_>, &[u32]) -> (): loop_control_intel);
functions!(Body [] (&mut Body<'_>, &str, &[(&str, Id)]) -> Result<Assembled, spvld::Error>: assemble);
functions!(Body [] (&mut Body<'_>, Block) -> (): select_block branch);
functions!(Body [] (&mut Body<'_>, Block, Block, &[LoopControl]) -> (): loop_merge);
functions!(Body [] (&mut Body<'_>, Block, SelectionControl) -> (): selection_merge);
functions!(Body [] (&mut Body<'_>, ExecutionMode) -> (): require_execution_mode);
functions!(Body [] (&mut Body<'_>, Function, &[Value]) -> Value: call);
functions!(Body [] (&mut Body<'_>, Type) -> Value: local_variable create_user_event get_default_queue
  create_tensor_layout_nv create_tensor_view_nv is_helper_invocation_ext
  subgroup_avc_mce_get_default_high_penalty_cost_table_intel
  subgroup_avc_mce_get_default_medium_penalty_cost_table_intel subgroup_avc_mce_get_default_low_penalty_cost_table_intel
  subgroup_avc_mce_get_default_non_dc_luma_intra_penalty_intel
  subgroup_avc_mce_get_default_intra_chroma_mode_base_penalty_intel save_memory_intel);
functions!(Body [] (&mut Body<'_>, Type, &[(Value, Block)]) -> Value: phi);
functions!(Body [] (&mut Body<'_>, Type, &[Value]) -> Value: composite_construct function_pointer_call_intel
  conditional_copy_object_intel);
functions!(Body [] (&mut Body<'_>, Type, Function, &[Value]) -> Value: function_call);
functions!(Body [] (&mut Body<'_>, Type, Function, Value, Value, Value) -> Value: get_kernel_work_group_size
  get_kernel_preferred_work_group_size_multiple get_kernel_max_num_subgroups);
functions!(Body [] (&mut Body<'_>, Type, Function, u32, u32, u32, u32) -> Value: task_sequence_create_altera
  task_sequence_create_intel);
functions!(Body [] (&mut Body<'_>, Type, Option<Value>) -> Value: depth_attachment_read_ext
  stencil_attachment_read_ext);
functions!(Body [] (&mut Body<'_>, Type, StorageClass, Option<Type>, Option<Value>) -> Value: untyped_variable_khr);
functions!(Body [] (&mut Body<'_>, Type, StorageClass, Option<Value>) -> Value: variable);
functions!(Body [] (&mut Body<'_>, Type, Type) -> Value: cooperative_matrix_length_khr cooperative_matrix_length_nv);
functions!(Body [] (&mut Body<'_>, Type, Type, Value) -> Value: is_node_payload_valid_amdx
  untyped_variable_length_array_intel);
functions!(Body [] (&mut Body<'_>, Type, Type, Value, &[Value]) -> Value: untyped_access_chain_khr
  untyped_in_bounds_access_chain_khr);
functions!(Body [] (&mut Body<'_>, Type, Type, Value, Value, &[Value]) -> Value: untyped_ptr_access_chain_khr
  untyped_in_bounds_ptr_access_chain_khr);
functions!(Body [] (&mut Body<'_>, Type, Type, Value, Value, Value) -> Value: untyped_image_texel_pointer_ext);
functions!(Body [] (&mut Body<'_>, Type, Type, Value, u32) -> Value: untyped_array_length_khr);
functions!(Body [] (&mut Body<'_>, Type, Value) -> (): abort_khr);
functions!(Body [] (&mut Body<'_>, Type, Value) -> Value: generic_ptr_mem_semantics copy_object transpose image
  image_query_format image_query_order image_query_size image_query_levels image_query_samples convert_f_to_u
  convert_f_to_s convert_s_to_f convert_u_to_f u_convert s_convert f_convert quantize_to_f16 convert_ptr_to_u
  sat_convert_s_to_u sat_convert_u_to_s convert_u_to_ptr ptr_cast_to_generic generic_cast_to_ptr bitcast s_negate
  f_negate any all is_nan is_inf is_finite is_normal sign_bit_set logical_not not bit_reverse bit_count d_pdx d_pdy
  fwidth d_pdx_fine d_pdy_fine fwidth_fine d_pdx_coarse d_pdy_coarse fwidth_coarse is_valid_reserve_id is_valid_event
  image_sparse_texels_resident size_of create_pipe_from_pipe_storage named_barrier_initialize group_non_uniform_elect
  copy_logical subgroup_ballot_khr subgroup_first_invocation_khr subgroup_all_khr subgroup_any_khr
  subgroup_all_equal_khr convert_u_to_acceleration_structure_khr composite_construct_replicate_ext ray_query_proceed_khr
  bit_cast_array_qcom composite_construct_coop_mat_qcom composite_extract_coop_mat_qcom read_clock_khr
  finish_writing_node_payload_amdx node_payload_array_length_amdx group_non_uniform_quad_all_khr
  group_non_uniform_quad_any_khr buffer_pointer_ext freeze_khr hit_object_get_world_to_object_nv
  hit_object_get_object_to_world_nv hit_object_get_object_ray_direction_nv hit_object_get_object_ray_origin_nv
  hit_object_get_shader_record_buffer_handle_nv hit_object_get_shader_binding_table_record_index_nv
  hit_object_get_current_time_nv hit_object_get_hit_kind_nv hit_object_get_primitive_index_nv
  hit_object_get_geometry_index_nv hit_object_get_instance_id_nv hit_object_get_instance_custom_index_nv
  hit_object_get_world_ray_direction_nv hit_object_get_world_ray_origin_nv hit_object_get_ray_t_max_nv
  hit_object_get_ray_t_min_nv hit_object_is_empty_nv hit_object_is_hit_nv hit_object_is_miss_nv
  cooperative_matrix_convert_use_ext cooperative_matrix_convert_nv group_non_uniform_partition_ext
  group_non_uniform_partition_nv hit_object_get_intersection_triangle_vertex_positions_ext hit_object_get_ray_flags_ext
  hit_object_get_current_time_ext hit_object_get_hit_kind_ext hit_object_get_primitive_index_ext
  hit_object_get_geometry_index_ext hit_object_get_instance_id_ext hit_object_get_instance_custom_index_ext
  hit_object_get_object_ray_origin_ext hit_object_get_object_ray_direction_ext hit_object_get_world_ray_direction_ext
  hit_object_get_world_ray_origin_ext hit_object_get_object_to_world_ext hit_object_get_world_to_object_ext
  hit_object_get_ray_t_max_ext hit_object_get_cluster_id_nv hit_object_get_ray_t_min_ext
  hit_object_get_shader_binding_table_record_index_ext hit_object_get_shader_record_buffer_handle_ext
  hit_object_is_empty_ext hit_object_is_hit_ext hit_object_is_miss_ext cooperative_matrix_transpose_nv
  convert_u_to_image_nv convert_u_to_sampler_nv convert_image_to_unv convert_sampler_to_unv
  convert_u_to_sampled_image_nv convert_sampled_image_to_unv hit_object_get_sphere_position_nv
  hit_object_get_sphere_radius_nv hit_object_get_lss_positions_nv hit_object_get_lss_radii_nv
  hit_object_is_sphere_hit_nv hit_object_is_lss_hit_nv subgroup_block_read_intel u_count_leading_zeros_intel
  u_count_trailing_zeros_intel subgroup_avc_mce_set_ac_only_haar_intel subgroup_avc_mce_convert_to_ime_payload_intel
  subgroup_avc_mce_convert_to_ime_result_intel subgroup_avc_mce_convert_to_ref_payload_intel
  subgroup_avc_mce_convert_to_ref_result_intel subgroup_avc_mce_convert_to_sic_payload_intel
  subgroup_avc_mce_convert_to_sic_result_intel subgroup_avc_mce_get_motion_vectors_intel
  subgroup_avc_mce_get_inter_distortions_intel subgroup_avc_mce_get_best_inter_distortions_intel
  subgroup_avc_mce_get_inter_major_shape_intel subgroup_avc_mce_get_inter_minor_shape_intel
  subgroup_avc_mce_get_inter_directions_intel subgroup_avc_mce_get_inter_motion_vector_count_intel
  subgroup_avc_mce_get_inter_reference_ids_intel subgroup_avc_ime_convert_to_mce_payload_intel
  subgroup_avc_ime_set_unidirectional_mix_disable_intel subgroup_avc_ime_convert_to_mce_result_intel
  subgroup_avc_ime_get_single_reference_streamin_intel subgroup_avc_ime_get_dual_reference_streamin_intel
  subgroup_avc_ime_strip_single_reference_streamout_intel subgroup_avc_ime_strip_dual_reference_streamout_intel
  subgroup_avc_ime_get_truncated_search_indication_intel
  subgroup_avc_ime_get_unidirectional_early_search_termination_intel
  subgroup_avc_ime_get_weighting_pattern_minimum_motion_vector_intel
  subgroup_avc_ime_get_weighting_pattern_minimum_distortion_intel subgroup_avc_ref_convert_to_mce_payload_intel
  subgroup_avc_ref_set_bidirectional_mix_disable_intel subgroup_avc_ref_set_bilinear_filter_enable_intel
  subgroup_avc_ref_convert_to_mce_result_intel subgroup_avc_sic_initialize_intel
  subgroup_avc_sic_convert_to_mce_payload_intel subgroup_avc_sic_set_bilinear_filter_enable_intel
  subgroup_avc_sic_convert_to_mce_result_intel subgroup_avc_sic_get_ipe_luma_shape_intel
  subgroup_avc_sic_get_best_ipe_luma_distortion_intel subgroup_avc_sic_get_best_ipe_chroma_distortion_intel
  subgroup_avc_sic_get_packed_ipe_luma_modes_intel subgroup_avc_sic_get_ipe_chroma_mode_intel
  subgroup_avc_sic_get_packed_skc_luma_count_threshold_intel subgroup_avc_sic_get_packed_skc_luma_sum_threshold_intel
  subgroup_avc_sic_get_inter_raw_sads_intel variable_length_array_intel ptr_cast_to_cross_workgroup_altera
  ptr_cast_to_cross_workgroup_intel cross_workgroup_cast_to_ptr_altera cross_workgroup_cast_to_ptr_intel fpga_reg_altera
  fpga_reg_intel ray_query_get_ray_t_min_khr ray_query_get_ray_flags_khr
  ray_query_get_intersection_candidate_aabb_opaque_khr ray_query_get_world_ray_direction_khr
  ray_query_get_world_ray_origin_khr convert_f_to_bf16intel convert_bf16_to_fintel arithmetic_fence_ext
  task_sequence_get_altera task_sequence_get_intel round_f_to_tf32intel convert_handle_to_image_intel
  convert_handle_to_sampler_intel convert_handle_to_sampled_image_intel glsl_round glsl_round_even glsl_trunc glsl_f_abs
  glsl_s_abs glsl_f_sign glsl_s_sign glsl_floor glsl_ceil glsl_fract glsl_radians glsl_degrees glsl_sin glsl_cos
  glsl_tan glsl_asin glsl_acos glsl_atan glsl_sinh glsl_cosh glsl_tanh glsl_asinh glsl_acosh glsl_atanh glsl_exp
  glsl_log glsl_exp2 glsl_log2 glsl_sqrt glsl_inverse_sqrt glsl_determinant glsl_matrix_inverse glsl_modf_struct
  glsl_frexp_struct glsl_pack_snorm4x8 glsl_pack_unorm4x8 glsl_pack_snorm2x16 glsl_pack_unorm2x16 glsl_pack_half2x16
  glsl_pack_double2x32 glsl_unpack_snorm2x16 glsl_unpack_unorm2x16 glsl_unpack_half2x16 glsl_unpack_snorm4x8
  glsl_unpack_unorm4x8 glsl_unpack_double2x32 glsl_length glsl_normalize glsl_find_i_lsb glsl_find_s_msb glsl_find_u_msb
  glsl_interpolate_at_centroid opencl_acos opencl_acosh opencl_acospi opencl_asin opencl_asinh opencl_asinpi opencl_atan
  opencl_atanh opencl_atanpi opencl_cbrt opencl_ceil opencl_cos opencl_cosh opencl_cospi opencl_erfc opencl_erf
  opencl_exp opencl_exp2 opencl_exp10 opencl_expm1 opencl_fabs opencl_floor opencl_ilogb opencl_lgamma opencl_log
  opencl_log2 opencl_log10 opencl_log1p opencl_logb opencl_nan opencl_rint opencl_round opencl_rsqrt opencl_sin
  opencl_sinh opencl_sinpi opencl_sqrt opencl_tan opencl_tanh opencl_tanpi opencl_tgamma opencl_trunc opencl_half_cos
  opencl_half_exp opencl_half_exp2 opencl_half_exp10 opencl_half_log opencl_half_log2 opencl_half_log10
  opencl_half_recip opencl_half_rsqrt opencl_half_sin opencl_half_sqrt opencl_half_tan opencl_native_cos
  opencl_native_exp opencl_native_exp2 opencl_native_exp10 opencl_native_log opencl_native_log2 opencl_native_log10
  opencl_native_recip opencl_native_rsqrt opencl_native_sin opencl_native_sqrt opencl_native_tan opencl_degrees
  opencl_radians opencl_sign opencl_length opencl_normalize opencl_fast_length opencl_fast_normalize opencl_s_abs
  opencl_clz opencl_ctz opencl_popcount opencl_u_abs);
functions!(Body [] (&mut Body<'_>, Type, Value, &[MemoryAccess]) -> Value: load);
functions!(Body [] (&mut Body<'_>, Type, Value, &[Value]) -> Value: access_chain in_bounds_access_chain graph_input_arm
  tensor_layout_set_dimension_nv tensor_layout_set_stride_nv tensor_layout_slice_nv tensor_view_set_dimension_nv
  tensor_view_set_stride_nv tensor_layout_set_block_size_nv asm_call_intel opencl_printf);
functions!(Body [] (&mut Body<'_>, Type, Value, &[u32]) -> Value: composite_extract);
functions!(Body [] (&mut Body<'_>, Type, Value, CooperativeMatrixReduce, Value) -> Value: cooperative_matrix_reduce_ext
  cooperative_matrix_reduce_nv);
functions!(Body [] (&mut Body<'_>, Type, Value, Function, &[Value]) -> Value: cooperative_matrix_per_element_op_ext
  cooperative_matrix_per_element_op_nv);
functions!(Body [] (&mut Body<'_>, Type, Value, Function, Value, Value, Value) -> Value:
  get_kernel_n_drange_sub_group_count get_kernel_n_drange_max_sub_group_size get_kernel_local_size_for_subgroup_count);
functions!(Body [] (&mut Body<'_>, Type, Value, GroupOperation, Value) -> Value: group_i_add group_f_add group_f_min
  group_u_min group_s_min group_f_max group_u_max group_s_max group_non_uniform_ballot_bit_count
  group_i_add_non_uniform_amd group_f_add_non_uniform_amd group_f_min_non_uniform_amd group_u_min_non_uniform_amd
  group_s_min_non_uniform_amd group_f_max_non_uniform_amd group_u_max_non_uniform_amd group_s_max_non_uniform_amd
  group_i_mul_khr group_f_mul_khr group_bitwise_and_khr group_bitwise_or_khr group_bitwise_xor_khr group_logical_and_khr
  group_logical_or_khr group_logical_xor_khr);
functions!(Body [] (&mut Body<'_>, Type, Value, GroupOperation, Value, Option<Value>) -> Value: group_non_uniform_i_add
  group_non_uniform_f_add group_non_uniform_i_mul group_non_uniform_f_mul group_non_uniform_s_min
  group_non_uniform_u_min group_non_uniform_f_min group_non_uniform_s_max group_non_uniform_u_max
  group_non_uniform_f_max group_non_uniform_bitwise_and group_non_uniform_bitwise_or group_non_uniform_bitwise_xor
  group_non_uniform_logical_and group_non_uniform_logical_or group_non_uniform_logical_xor);
functions!(Body [] (&mut Body<'_>, Type, Value, Option<Value>) -> Value: color_attachment_read_ext);
functions!(Body [] (&mut Body<'_>, Type, Value, StorageClass) -> Value: generic_cast_to_ptr_explicit);
functions!(Body [] (&mut Body<'_>, Type, Value, Value) -> Value: vector_extract_dynamic sampled_image
  image_query_size_lod image_query_lod i_add f_add i_sub f_sub i_mul f_mul u_div s_div f_div u_mod s_rem s_mod f_rem
  f_mod vector_times_scalar matrix_times_scalar vector_times_matrix matrix_times_vector matrix_times_matrix
  outer_product dot i_add_carry i_sub_borrow u_mul_extended s_mul_extended less_or_greater ordered unordered
  logical_equal logical_not_equal logical_or logical_and i_equal i_not_equal u_greater_than s_greater_than
  u_greater_than_equal s_greater_than_equal u_less_than s_less_than u_less_than_equal s_less_than_equal f_ord_equal
  f_unord_equal f_ord_not_equal f_unord_not_equal f_ord_less_than f_unord_less_than f_ord_greater_than
  f_unord_greater_than f_ord_less_than_equal f_unord_less_than_equal f_ord_greater_than_equal f_unord_greater_than_equal
  shift_right_logical shift_right_arithmetic shift_left_logical bitwise_or bitwise_xor bitwise_and group_all group_any
  group_non_uniform_all group_non_uniform_any group_non_uniform_all_equal group_non_uniform_broadcast_first
  group_non_uniform_ballot group_non_uniform_inverse_ballot group_non_uniform_ballot_find_lsb
  group_non_uniform_ballot_find_msb ptr_equal ptr_not_equal ptr_diff tensor_query_size_arm bitcast_extract_ext
  subgroup_read_invocation_khr ray_query_get_intersection_type_khr extract_sub_array_qcom fragment_mask_fetch_amd
  report_intersection_khr report_intersection_nv ray_query_get_intersection_triangle_vertex_positions_khr
  ray_query_get_intersection_cluster_id_nv ray_query_get_cluster_id_nv cooperative_matrix_get_coordinate_ext
  tensor_layout_set_clamp_value_nv ray_query_get_intersection_sphere_position_nv
  ray_query_get_intersection_sphere_radius_nv ray_query_get_intersection_lss_positions_nv
  ray_query_get_intersection_lss_radii_nv ray_query_get_intersection_lss_hit_value_nv ray_query_is_sphere_hit_nv
  ray_query_is_lss_hit_nv subgroup_shuffle_intel subgroup_shuffle_xor_intel subgroup_image_block_read_intel
  abs_i_sub_intel abs_u_sub_intel i_add_sat_intel u_add_sat_intel i_average_intel u_average_intel
  i_average_rounded_intel u_average_rounded_intel i_sub_sat_intel u_sub_sat_intel i_mul32x16_intel u_mul32x16_intel
  expect_khr vme_image_intel subgroup_avc_mce_get_default_inter_base_multi_reference_penalty_intel
  subgroup_avc_mce_set_inter_base_multi_reference_penalty_intel subgroup_avc_mce_get_default_inter_shape_penalty_intel
  subgroup_avc_mce_set_inter_shape_penalty_intel subgroup_avc_mce_get_default_inter_direction_penalty_intel
  subgroup_avc_mce_set_inter_direction_penalty_intel subgroup_avc_mce_get_default_intra_luma_shape_penalty_intel
  subgroup_avc_mce_get_default_inter_motion_vector_cost_table_intel
  subgroup_avc_mce_get_default_intra_luma_mode_penalty_intel subgroup_avc_mce_set_source_interlaced_field_polarity_intel
  subgroup_avc_mce_set_single_reference_interlaced_field_polarity_intel subgroup_avc_ime_ref_window_size_intel
  subgroup_avc_ime_set_max_motion_vector_count_intel subgroup_avc_ime_set_early_search_termination_threshold_intel
  subgroup_avc_ime_set_weighted_sad_intel
  subgroup_avc_ime_get_streamout_single_reference_major_shape_motion_vectors_intel
  subgroup_avc_ime_get_streamout_single_reference_major_shape_distortions_intel
  subgroup_avc_ime_get_streamout_single_reference_major_shape_reference_ids_intel
  subgroup_avc_ime_get_border_reached_intel subgroup_avc_sic_get_motion_vector_mask_intel
  subgroup_avc_sic_set_intra_luma_shape_penalty_intel subgroup_avc_sic_set_intra_chroma_mode_cost_function_intel
  subgroup_avc_sic_set_skc_forward_transform_enable_intel subgroup_avc_sic_set_block_based_raw_skip_sad_intel
  subgroup_avc_sic_evaluate_ipe_intel ray_query_get_intersection_tkhr
  ray_query_get_intersection_instance_custom_index_khr ray_query_get_intersection_instance_id_khr
  ray_query_get_intersection_instance_shader_binding_table_record_offset_khr
  ray_query_get_intersection_geometry_index_khr ray_query_get_intersection_primitive_index_khr
  ray_query_get_intersection_barycentrics_khr ray_query_get_intersection_front_face_khr
  ray_query_get_intersection_object_ray_direction_khr ray_query_get_intersection_object_ray_origin_khr
  ray_query_get_intersection_object_to_world_khr ray_query_get_intersection_world_to_object_khr glsl_atan2 glsl_pow
  glsl_modf glsl_f_min glsl_u_min glsl_s_min glsl_f_max glsl_u_max glsl_s_max glsl_step glsl_frexp glsl_ldexp
  glsl_distance glsl_cross glsl_reflect glsl_interpolate_at_sample glsl_interpolate_at_offset glsl_n_min glsl_n_max
  opencl_atan2 opencl_atan2pi opencl_copysign opencl_fdim opencl_fmax opencl_fmin opencl_fmod opencl_fract opencl_frexp
  opencl_hypot opencl_ldexp opencl_lgamma_r opencl_maxmag opencl_minmag opencl_modf opencl_nextafter opencl_pow
  opencl_pown opencl_powr opencl_remainder opencl_rootn opencl_sincos opencl_half_divide opencl_half_powr
  opencl_native_divide opencl_native_powr opencl_fmax_common opencl_fmin_common opencl_step opencl_cross opencl_distance
  opencl_fast_distance opencl_s_abs_diff opencl_s_add_sat opencl_u_add_sat opencl_s_hadd opencl_u_hadd opencl_s_rhadd
  opencl_u_rhadd opencl_s_max opencl_u_max opencl_s_min opencl_u_min opencl_s_mul_hi opencl_rotate opencl_s_sub_sat
  opencl_u_sub_sat opencl_u_upsample opencl_s_upsample opencl_s_mul24 opencl_u_mul24 opencl_vload_half opencl_shuffle
  opencl_prefetch opencl_u_abs_diff opencl_u_mul_hi);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, &[ImageOperands]) -> Value: image_sample_implicit_lod
  image_sample_explicit_lod image_sample_proj_implicit_lod image_sample_proj_explicit_lod image_fetch image_read
  image_sparse_sample_implicit_lod image_sparse_sample_explicit_lod image_sparse_sample_proj_implicit_lod
  image_sparse_sample_proj_explicit_lod image_sparse_fetch image_sparse_read);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, &[MemoryAccess]) -> Value: cooperative_vector_load_nv);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, &[TensorOperands]) -> Value: tensor_read_arm);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, &[Value]) -> Value: ptr_access_chain in_bounds_ptr_access_chain);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, &[u32]) -> Value: vector_shuffle composite_insert);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Option<PackedVectorFormat>) -> Value: s_dot s_dot_khr u_dot
  u_dot_khr su_dot su_dot_khr);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Option<Value>, &[MemoryAccess]) -> Value:
  cooperative_matrix_load_khr);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value) -> Value: image_texel_pointer vector_insert_dynamic select
  bit_field_s_extract bit_field_u_extract atomic_load atomic_i_increment atomic_i_decrement group_broadcast
  get_num_pipe_packets get_max_pipe_packets build_nd_range atomic_flag_test_and_set group_non_uniform_broadcast
  group_non_uniform_ballot_bit_extract group_non_uniform_shuffle group_non_uniform_shuffle_xor
  group_non_uniform_shuffle_up group_non_uniform_shuffle_down group_non_uniform_quad_broadcast
  group_non_uniform_quad_swap fma_khr image_sample_weighted_qcom image_box_filter_qcom b_float16_mul_add_qcom
  fragment_fetch_amd allocate_node_payloads_amdx cooperative_matrix_mul_add_nv subgroup_shuffle_down_intel
  subgroup_shuffle_up_intel subgroup_avc_mce_set_dual_reference_interlaced_field_polarities_intel
  subgroup_avc_mce_get_inter_reference_interlaced_field_polarities_intel subgroup_avc_ime_initialize_intel
  subgroup_avc_ime_set_single_reference_intel subgroup_avc_ime_evaluate_with_single_reference_intel
  subgroup_avc_ime_evaluate_with_single_reference_streamout_intel
  subgroup_avc_ime_get_streamout_dual_reference_major_shape_motion_vectors_intel
  subgroup_avc_ime_get_streamout_dual_reference_major_shape_distortions_intel
  subgroup_avc_ime_get_streamout_dual_reference_major_shape_reference_ids_intel
  subgroup_avc_ref_evaluate_with_single_reference_intel subgroup_avc_ref_evaluate_with_multi_reference_intel
  subgroup_avc_sic_evaluate_with_single_reference_intel subgroup_avc_sic_evaluate_with_multi_reference_intel
  f_dot2_mix_acc32_valve f_dot2_mix_acc16_valve f_dot4_mix_acc32_valve glsl_f_clamp glsl_u_clamp glsl_s_clamp glsl_f_mix
  glsl_i_mix glsl_smooth_step glsl_fma glsl_face_forward glsl_refract glsl_n_clamp opencl_fma opencl_mad opencl_remquo
  opencl_fclamp opencl_mix opencl_smoothstep opencl_s_clamp opencl_u_clamp opencl_s_mad_hi opencl_u_mad_sat
  opencl_s_mad_sat opencl_s_mad24 opencl_u_mad24 opencl_vstoren opencl_vstore_half opencl_vstore_halfn
  opencl_vstorea_halfn opencl_shuffle2 opencl_bitselect opencl_select opencl_u_mad_hi);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, &[ImageOperands]) -> Value: image_sample_dref_implicit_lod
  image_sample_dref_explicit_lod image_sample_proj_dref_implicit_lod image_sample_proj_dref_explicit_lod image_gather
  image_dref_gather image_sparse_sample_dref_implicit_lod image_sparse_sample_dref_explicit_lod
  image_sparse_sample_proj_dref_implicit_lod image_sparse_sample_proj_dref_explicit_lod image_sparse_gather
  image_sparse_dref_gather);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, &[MemoryAccess]) -> Value: cooperative_matrix_load_nv
  predicated_load_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, &[MemoryAccess], &[TensorAddressingOperands]) -> Value:
  cooperative_matrix_load_tensor_nv);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, FPRoundingMode) -> Value: opencl_vstore_half_r
  opencl_vstore_halfn_r opencl_vstorea_halfn_r);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Option<CooperativeMatrixOperands>) -> Value:
  cooperative_matrix_mul_add_khr);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Option<PackedVectorFormat>) -> Value: s_dot_acc_sat
  s_dot_acc_sat_khr u_dot_acc_sat u_dot_acc_sat_khr su_dot_acc_sat su_dot_acc_sat_khr);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Option<Value>) -> Value: group_non_uniform_rotate_khr);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value) -> Value: bit_field_insert atomic_exchange
  atomic_i_add atomic_i_sub atomic_s_min atomic_u_min atomic_s_max atomic_u_max atomic_and atomic_or atomic_xor
  read_pipe write_pipe reserve_read_pipe_packets reserve_write_pipe_packets enqueue_marker
  subgroup_image_media_block_read_intel atomic_f_min_ext atomic_f_max_ext
  subgroup_avc_mce_set_motion_vector_cost_function_intel subgroup_avc_ime_set_dual_reference_intel
  subgroup_avc_ime_adjust_ref_offset_intel subgroup_avc_ime_evaluate_with_dual_reference_intel
  subgroup_avc_ime_evaluate_with_single_reference_streamin_intel
  subgroup_avc_ime_evaluate_with_dual_reference_streamout_intel
  subgroup_avc_ime_evaluate_with_single_reference_streaminout_intel subgroup_avc_ref_evaluate_with_dual_reference_intel
  subgroup_avc_ref_evaluate_with_multi_reference_interlaced_intel
  subgroup_avc_sic_set_intra_luma_mode_cost_function_intel subgroup_avc_sic_evaluate_with_dual_reference_intel
  subgroup_avc_sic_evaluate_with_multi_reference_interlaced_intel atomic_f_add_ext bitwise_function_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, &[ImageOperands]) -> Value: image_gather_qcom
  image_sample_footprint_nv);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Option<MatrixMultiplyAccumulateOperands>) -> Value:
  subgroup_matrix_multiply_accumulate_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Option<RawAccessChainOperands>) -> Value:
  raw_access_chain_nv);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value) -> Value: group_reserve_read_pipe_packets
  group_reserve_write_pipe_packets image_block_match_ssdqcom image_block_match_sadqcom image_block_match_window_ssdqcom
  image_block_match_window_sadqcom image_block_match_gather_ssdqcom image_block_match_gather_sadqcom
  fetch_micro_triangle_vertex_position_nv fetch_micro_triangle_vertex_barycentric_nv tensor_view_set_clip_nv
  subgroup_avc_ime_evaluate_with_dual_reference_streamin_intel
  subgroup_avc_ime_evaluate_with_dual_reference_streaminout_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value, Value) -> Value: atomic_compare_exchange
  atomic_compare_exchange_weak group_async_copy reserved_read_pipe reserved_write_pipe
  subgroup_avc_sic_configure_skc_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value, Value, Function, Value, Value, Value,
  &[Value]) -> Value: enqueue_kernel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value, Value, Value) -> Value:
  subgroup_avc_fme_initialize_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value, Value, Value, &[MemoryAccess],
  &[MemoryAccess]) -> Value: untyped_group_async_copy_khr);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value, Value, Value, Value) -> Value:
  subgroup_avc_bme_initialize_intel subgroup_avc_sic_configure_ipe_luma_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value, Value, Value, Value, Value, Option<Value>,
  Option<CooperativeMatrixOperands>) -> Value: cooperative_vector_matrix_mul_nv);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value) ->
  Value: subgroup_avc_sic_configure_ipe_luma_chroma_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value,
  Value, Option<Value>, Option<CooperativeMatrixOperands>) -> Value: cooperative_vector_matrix_mul_add_nv);
functions!(Body [] (&mut Body<'_>, Type, Value, Value, u32) -> Value: opencl_vloadn opencl_vload_halfn
  opencl_vloada_halfn);
functions!(Body [] (&mut Body<'_>, Type, Value, u32) -> Value: array_length);
functions!(Body [] (&mut Body<'_>, Type, Value, u32, &[Id]) -> Value: ext_inst ext_inst_with_forward_refs_khr);
functions!(Body [] (&mut Body<'_>, Type, Value, u32, Value, Value) -> Value: masked_gather_intel);
functions!(Body [] (&mut Body<'_>, Type, Value, u32, Value, u32) -> Value: arbitrary_float_gtaltera
  arbitrary_float_gtintel arbitrary_float_gealtera arbitrary_float_geintel arbitrary_float_ltaltera
  arbitrary_float_ltintel arbitrary_float_lealtera arbitrary_float_leintel arbitrary_float_eqaltera
  arbitrary_float_eqintel);
functions!(Body [] (&mut Body<'_>, Type, Value, u32, Value, u32, u32, u32, u32, u32) -> Value:
  arbitrary_float_add_altera arbitrary_float_add_intel arbitrary_float_sub_altera arbitrary_float_sub_intel
  arbitrary_float_mul_altera arbitrary_float_mul_intel arbitrary_float_div_altera arbitrary_float_div_intel
  arbitrary_float_hypot_altera arbitrary_float_hypot_intel arbitrary_float_a_tan2_intel arbitrary_float_pow_intel
  arbitrary_float_pow_rintel arbitrary_float_pow_nintel);
functions!(Body [] (&mut Body<'_>, Type, Value, u32, u32, u32, u32, u32) -> Value: arbitrary_float_sin_cos_pi_altera
  arbitrary_float_sin_cos_pi_intel arbitrary_float_cast_altera arbitrary_float_cast_intel
  arbitrary_float_cast_from_int_altera arbitrary_float_cast_from_int_intel arbitrary_float_cast_to_int_altera
  arbitrary_float_cast_to_int_intel arbitrary_float_recip_altera arbitrary_float_recip_intel
  arbitrary_float_r_sqrt_altera arbitrary_float_r_sqrt_intel arbitrary_float_cbrt_altera arbitrary_float_cbrt_intel
  arbitrary_float_sqrt_altera arbitrary_float_sqrt_intel arbitrary_float_log_intel arbitrary_float_log2_intel
  arbitrary_float_log10_intel arbitrary_float_log1p_intel arbitrary_float_exp_intel arbitrary_float_exp2_intel
  arbitrary_float_exp10_intel arbitrary_float_expm1_intel arbitrary_float_sin_intel arbitrary_float_cos_intel
  arbitrary_float_sin_cos_intel arbitrary_float_sin_pi_intel arbitrary_float_cos_pi_intel arbitrary_float_a_sin_intel
  arbitrary_float_a_sin_pi_intel arbitrary_float_a_cos_intel arbitrary_float_a_cos_pi_intel arbitrary_float_a_tan_intel
  arbitrary_float_a_tan_pi_intel fixed_sqrt_altera fixed_sqrt_intel fixed_recip_altera fixed_recip_intel
  fixed_rsqrt_altera fixed_rsqrt_intel fixed_sin_altera fixed_sin_intel fixed_cos_altera fixed_cos_intel
  fixed_sin_cos_altera fixed_sin_cos_intel fixed_sin_pi_altera fixed_sin_pi_intel fixed_cos_pi_altera fixed_cos_pi_intel
  fixed_sin_cos_pi_altera fixed_sin_cos_pi_intel fixed_log_altera fixed_log_intel fixed_exp_altera fixed_exp_intel);
functions!(Body [] (&mut Body<'_>, Value) -> (): emit_stream_vertex end_stream_primitive return_value retain_event
  release_event ray_query_terminate_khr ray_query_confirm_intersection_khr enqueue_node_payloads_amdx
  hit_object_record_empty_nv hit_object_record_empty_ext assume_true_khr restore_memory_intel
  task_sequence_release_altera task_sequence_release_intel);
functions!(Body [] (&mut Body<'_>, Value, &[Value]) -> (): task_sequence_async_altera task_sequence_async_intel);
functions!(Body [] (&mut Body<'_>, Value, Block, &[(i64, Block)]) -> (): switch);
functions!(Body [] (&mut Body<'_>, Value, Block, Block, &[u32]) -> (): branch_conditional);
functions!(Body [] (&mut Body<'_>, Value, Option<Value>, Option<Value>) -> (): reorder_thread_with_hit_object_nv
  reorder_thread_with_hit_object_ext);
functions!(Body [] (&mut Body<'_>, Value, Value) -> (): memory_barrier set_user_event_status execute_callable_khr
  ray_query_generate_intersection_khr hit_object_execute_shader_nv hit_object_get_attributes_nv
  reorder_thread_with_hint_nv set_mesh_outputs_ext write_packed_primitive_indices4x8_nv
  hit_object_set_shader_binding_table_record_index_ext reorder_thread_with_hint_ext hit_object_execute_shader_ext
  hit_object_get_attributes_ext execute_callable_nv subgroup_block_write_intel);
functions!(Body [] (&mut Body<'_>, Value, Value, &[MemoryAccess]) -> (): store subgroup_block_prefetch_intel);
functions!(Body [] (&mut Body<'_>, Value, Value, &[MemoryAccess], &[MemoryAccess]) -> (): copy_memory);
functions!(Body [] (&mut Body<'_>, Value, Value, &[Value]) -> (): graph_set_output_arm);
functions!(Body [] (&mut Body<'_>, Value, Value, Block) -> (): add_incoming);
functions!(Body [] (&mut Body<'_>, Value, Value, Option<Value>, Option<Value>) -> ():
  hit_object_reorder_execute_shader_ext);
functions!(Body [] (&mut Body<'_>, Value, Value, Option<Value>, Option<Value>, Option<Value>) -> ():
  untyped_prefetch_khr);
functions!(Body [] (&mut Body<'_>, Value, Value, Value) -> (): control_barrier group_wait_events
  capture_event_profiling_info atomic_flag_clear memory_named_barrier cooperative_vector_reduce_sum_accumulate_nv
  subgroup_image_block_write_intel control_barrier_arrive_ext control_barrier_arrive_intel control_barrier_wait_ext
  control_barrier_wait_intel);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, &[ImageOperands]) -> (): image_write);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, &[MemoryAccess]) -> (): cooperative_vector_store_nv
  predicated_store_intel);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, &[MemoryAccess], &[MemoryAccess]) -> (): copy_memory_sized);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, &[MemoryAccess], &[TensorAddressingOperands]) -> ():
  cooperative_matrix_store_tensor_nv);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, &[TensorOperands]) -> (): tensor_write_arm);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Option<Value>) -> (): emit_mesh_tasks_ext);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Option<Value>, &[MemoryAccess]) -> ():
  cooperative_matrix_store_khr);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value) -> (): atomic_store commit_read_pipe commit_write_pipe
  read_pipe_blocking_altera read_pipe_blocking_intel write_pipe_blocking_altera write_pipe_blocking_intel);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, &[MemoryAccess]) -> (): cooperative_matrix_store_nv);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Option<Value>) -> (): hit_object_record_from_query_ext);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value) -> (): group_commit_read_pipe
  group_commit_write_pipe subgroup_image_media_block_write_intel);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value) -> (): hit_object_record_miss_nv);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Option<Value>) -> ():
  cooperative_vector_outer_product_accumulate_nv);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value) -> ():
  hit_object_record_miss_motion_nv hit_object_record_miss_ext);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value) -> ():
  ray_query_initialize_khr hit_object_record_miss_motion_ext);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value, Value) -> ():
  subgroup2_d_block_prefetch_intel);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value) -> ():
  subgroup2_d_block_load_intel subgroup2_d_block_load_transform_intel subgroup2_d_block_load_transpose_intel
  subgroup2_d_block_store_intel);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value) -> ():
  trace_ray_khr trace_nv);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value)
  -> (): hit_object_trace_ray_nv hit_object_record_hit_with_index_nv hit_object_trace_ray_ext trace_motion_nv
  trace_ray_motion_nv);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value,
  Option<Value>, Option<Value>) -> (): hit_object_trace_reorder_execute_ext);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value,
  Value) -> (): hit_object_record_hit_with_index_motion_nv hit_object_trace_ray_motion_nv hit_object_record_hit_nv
  hit_object_trace_ray_motion_ext);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value,
  Value, Option<Value>, Option<Value>) -> (): hit_object_trace_motion_reorder_execute_ext);
functions!(Body [] (&mut Body<'_>, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value, Value,
  Value, Value) -> (): hit_object_record_hit_motion_nv);
functions!(Body [] (&mut Body<'_>, Value, Value, u32, Value) -> (): masked_scatter_intel);
functions!(Body [] (&mut Body<'_>, Value, u32) -> (): lifetime_start lifetime_stop);
functions!(Body [] (&mut Body<'_>, Value, u32, u32) -> (): line);
functions!(Body [] (&mut Body<'_>, usize) -> Value: parameter);
const _: fn(Builder) -> spvld::Builder = |same| same;
const _: fn(BuiltIn) -> spvld::spirv::BuiltIn = |same| same;
const _: fn(Capability) -> spvld::spirv::Capability = |same| same;
const _: fn(ComponentType) -> spvld::spirv::ComponentType = |same| same;
const _: fn(CooperativeMatrixLayout) -> spvld::spirv::CooperativeMatrixLayout = |same| same;
const _: fn(CooperativeMatrixOperands) -> spvld::spirv::CooperativeMatrixOperands = |same| same;
const _: fn(CooperativeMatrixReduce) -> spvld::spirv::CooperativeMatrixReduce = |same| same;
const _: fn(CooperativeMatrixUse) -> spvld::spirv::CooperativeMatrixUse = |same| same;
const _: fn(CooperativeVectorMatrixLayout) -> spvld::spirv::CooperativeVectorMatrixLayout = |same| same;
constants!(Decoration: RelaxedPrecision Block BufferBlock RowMajor ColMajor GLSLShared GLSLPacked CPacked NoPerspective
  Flat Patch Centroid Sample Invariant Restrict Aliased Volatile Constant Coherent NonWritable NonReadable Uniform
  SaturatedConversion NoContraction SaturatedToLargestFloat8NormalConversionEXT NoSignedWrap NoUnsignedWrap
  WeightTextureQCOM BlockMatchTextureQCOM BlockMatchSamplerQCOM ExplicitInterpAMD TrackFinishWritingAMDX
  PayloadNodeSparseArrayAMDX PayloadDispatchIndirectAMDX UTFEncodedKHR OverrideCoverageNV PassthroughNV
  ViewportRelativeNV PerPrimitiveEXT PerPrimitiveNV PerViewNV PerTaskNV PerVertexKHR PerVertexNV NonUniform
  NonUniformEXT RestrictPointer RestrictPointerEXT AliasedPointer AliasedPointerEXT HitObjectShaderRecordBufferNV
  HitObjectShaderRecordBufferEXT BindlessSamplerNV BindlessImageNV BoundSamplerNV BoundImageNV
  CooperativeMatrixTransposeEXT ReferencedIndirectlyINTEL SideEffectsINTEL VectorComputeVariableINTEL
  VectorComputeFunctionINTEL StackCallINTEL RegisterALTERA RegisterINTEL SinglepumpALTERA SinglepumpINTEL
  DoublepumpALTERA DoublepumpINTEL SimpleDualPortALTERA SimpleDualPortINTEL TrueDualPortALTERA TrueDualPortINTEL
  BurstCoalesceALTERA BurstCoalesceINTEL DontStaticallyCoalesceALTERA DontStaticallyCoalesceINTEL StallEnableALTERA
  StallEnableINTEL FuseLoopsInFunctionALTERA FuseLoopsInFunctionINTEL SingleElementVectorINTEL
  VectorComputeCallableFunctionINTEL MediaBlockIOINTEL StallFreeALTERA StallFreeINTEL ConduitKernelArgumentALTERA
  ConduitKernelArgumentINTEL RegisterMapKernelArgumentALTERA RegisterMapKernelArgumentINTEL StableKernelArgumentALTERA
  StableKernelArgumentINTEL);
functions!(Decoration ['a] (u32) -> Decoration<'a>: SpecId ArrayStride MatrixStride Stream Location Component Index
  Binding DescriptorSet Offset XfbBuffer XfbStride InputAttachmentIndex Alignment MaxByteOffset
  SecondaryViewportRelativeNV MemberOffsetNV BankNV SIMTCallINTEL FuncParamIOKindINTEL GlobalVariableOffsetINTEL
  NumbanksALTERA NumbanksINTEL BankwidthALTERA BankwidthINTEL MaxPrivateCopiesALTERA MaxPrivateCopiesINTEL
  MaxReplicatesALTERA MaxReplicatesINTEL ForcePow2DepthALTERA ForcePow2DepthINTEL StridesizeALTERA StridesizeINTEL
  WordsizeALTERA WordsizeINTEL CacheSizeALTERA CacheSizeINTEL PrefetchALTERA PrefetchINTEL InitiationIntervalALTERA
  InitiationIntervalINTEL MaxConcurrencyALTERA MaxConcurrencyINTEL PipelineEnableALTERA PipelineEnableINTEL
  BufferLocationALTERA BufferLocationINTEL IOPipeStorageALTERA IOPipeStorageINTEL LatencyControlLabelALTERA
  LatencyControlLabelINTEL MMHostInterfaceAddressWidthALTERA MMHostInterfaceAddressWidthINTEL
  MMHostInterfaceDataWidthALTERA MMHostInterfaceDataWidthINTEL MMHostInterfaceLatencyALTERA MMHostInterfaceLatencyINTEL
  MMHostInterfaceMaxBurstALTERA MMHostInterfaceMaxBurstINTEL MMHostInterfaceWaitRequestALTERA
  MMHostInterfaceWaitRequestINTEL ImplementInRegisterMapALTERA ImplementInRegisterMapINTEL IntrinsicSAMSUNG);
functions!(Decoration ['a] (BuiltIn) -> Decoration<'a>: BuiltIn);
functions!(Decoration ['a] (Value) -> Decoration<'a>: UniformId AlignmentId MaxByteOffsetId NodeMaxPayloadsAMDX
  PayloadNodeNameAMDX PayloadNodeBaseIndexAMDX PayloadNodeArraySizeAMDX ArrayStrideIdEXT OffsetIdEXT CounterBuffer
  HlslCounterBufferGOOGLE AliasScopeINTEL NoAliasINTEL ConditionalINTEL);
functions!(Decoration ['a] (FunctionParameterAttribute) -> Decoration<'a>: FuncParamAttr);
functions!(Decoration ['a] (FPRoundingMode) -> Decoration<'a>: FPRoundingMode);
functions!(Decoration ['a] (FPFastMathMode) -> Decoration<'a>: FPFastMathMode);
functions!(Decoration ['a] (&'a str, LinkageType) -> Decoration<'a>: LinkageAttributes);
functions!(Decoration ['a] (Type) -> Decoration<'a>: NodeSharesPayloadLimitsWithAMDX);
functions!(Decoration ['a] (&'a str) -> Decoration<'a>: ClobberINTEL UserSemantic HlslSemanticGOOGLE UserTypeGOOGLE
  MemoryALTERA MemoryINTEL);
functions!(Decoration ['a] (u32, FPRoundingMode) -> Decoration<'a>: FunctionRoundingModeINTEL);
functions!(Decoration ['a] (u32, FPDenormMode) -> Decoration<'a>: FunctionDenormModeINTEL);
functions!(Decoration ['a] (&'a str, &'a str) -> Decoration<'a>: MergeALTERA MergeINTEL);
functions!(Decoration ['a] (&'a [u32]) -> Decoration<'a>: BankBitsALTERA BankBitsINTEL);
functions!(Decoration ['a] (u32, u32) -> Decoration<'a>: MathOpDSPModeALTERA MathOpDSPModeINTEL);
functions!(Decoration ['a] (u32, FPOperationMode) -> Decoration<'a>: FunctionFloatingPointModeINTEL);
functions!(Decoration ['a] (f32) -> Decoration<'a>: FPMaxErrorDecorationINTEL);
functions!(Decoration ['a] (u32, u32, u32) -> Decoration<'a>: LatencyControlConstraintALTERA
  LatencyControlConstraintINTEL);
functions!(Decoration ['a] (AccessQualifier) -> Decoration<'a>: MMHostInterfaceReadWriteModeALTERA
  MMHostInterfaceReadWriteModeINTEL);
functions!(Decoration ['a] (HostAccessQualifier, &'a str) -> Decoration<'a>: HostAccessINTEL);
functions!(Decoration ['a] (InitializationModeQualifier) -> Decoration<'a>: InitModeALTERA InitModeINTEL);
functions!(Decoration ['a] (u32, LoadCacheControl) -> Decoration<'a>: CacheControlLoadINTEL);
functions!(Decoration ['a] (u32, StoreCacheControl) -> Decoration<'a>: CacheControlStoreINTEL);
implements!(['a] Decoration<'a>: Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
const _: fn(Dim) -> spvld::spirv::Dim = |same| same;
constants!(ExecutionMode: SpacingEqual SpacingFractionalEven SpacingFractionalOdd VertexOrderCw VertexOrderCcw
  PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests PointMode Xfb DepthReplacing DepthGreater
  DepthLess DepthUnchanged InputPoints InputLines InputLinesAdjacency Triangles InputTrianglesAdjacency Quads Isolines
  OutputPoints OutputLineStrip OutputTriangleStrip ContractionOff Initializer Finalizer
  NonCoherentColorAttachmentReadEXT NonCoherentDepthAttachmentReadEXT NonCoherentStencilAttachmentReadEXT
  SubgroupUniformControlFlowKHR PostDepthCoverage NonCoherentTileAttachmentReadQCOM SubgroupSizeHalfQCOM
  SubgroupSizeFullQCOM EarlyAndLateFragmentTestsAMD StencilRefReplacingEXT CoalescingAMDX StencilRefUnchangedFrontAMD
  StencilRefGreaterFrontAMD StencilRefLessFrontAMD StencilRefUnchangedBackAMD StencilRefGreaterBackAMD
  StencilRefLessBackAMD QuadDerivativesKHR RequireFullQuadsKHR ArithmeticPoisonKHR OutputLinesEXT OutputLinesNV
  DerivativeGroupQuadsKHR DerivativeGroupQuadsNV DerivativeGroupLinearKHR DerivativeGroupLinearNV OutputTrianglesEXT
  OutputTrianglesNV PixelInterlockOrderedEXT PixelInterlockUnorderedEXT SampleInterlockOrderedEXT
  SampleInterlockUnorderedEXT ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT Shader64BitIndexingEXT
  NoGlobalOffsetINTEL MaximallyReconvergesKHR);
functions!(ExecutionMode [] (u32) -> ExecutionMode: Invocations OutputVertices VecTypeHint SubgroupSize
  SubgroupsPerWorkgroup DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
  OutputPrimitivesEXT OutputPrimitivesNV SharedLocalMemorySizeINTEL RoundingModeRTPINTEL RoundingModeRTNINTEL
  FloatingPointModeALTINTEL FloatingPointModeIEEEINTEL MaxWorkDimINTEL NumSIMDWorkitemsINTEL SchedulerTargetFmaxMhzINTEL
  StreamingInterfaceINTEL RegisterMapInterfaceINTEL NamedBarrierCountINTEL MaximumRegistersINTEL);
functions!(ExecutionMode [] (u32, u32, u32) -> ExecutionMode: LocalSize LocalSizeHint TileShadingRateQCOM
  MaxWorkgroupSizeINTEL);
functions!(ExecutionMode [] (Value) -> ExecutionMode: SubgroupsPerWorkgroupId IsApiEntryAMDX MaxNodeRecursionAMDX
  ShaderIndexAMDX OpacityMicromapIdKHR MaximumRegistersIdINTEL);
functions!(ExecutionMode [] (Value, Value, Value) -> ExecutionMode: LocalSizeId LocalSizeHintId StaticNumWorkgroupsAMDX
  MaxNumWorkgroupsAMDX);
functions!(ExecutionMode [] (Value, Value) -> ExecutionMode: SharesInputWithAMDX);
functions!(ExecutionMode [] (Type, Value) -> ExecutionMode: FPFastMathDefault);
functions!(ExecutionMode [] (NamedMaximumNumberOfRegisters) -> ExecutionMode: NamedMaximumRegistersINTEL);
implements!([] ExecutionMode: Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
const _: fn(ExecutionModel) -> spvld::spirv::ExecutionModel = |same| same;
const _: fn(FPDenormMode) -> spvld::spirv::FPDenormMode = |same| same;
const _: fn(FPEncoding) -> spvld::spirv::FPEncoding = |same| same;
const _: fn(FPFastMathMode) -> spvld::spirv::FPFastMathMode = |same| same;
const _: fn(FPOperationMode) -> spvld::spirv::FPOperationMode = |same| same;
const _: fn(FPRoundingMode) -> spvld::spirv::FPRoundingMode = |same| same;
const _: fn(FragmentShadingRate) -> spvld::spirv::FragmentShadingRate = |same| same;
implements!([] Function: Clone + Copy + Eq + Handle + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
const _: fn(FunctionControl) -> spvld::spirv::FunctionControl = |same| same;
const _: fn(FunctionParameterAttribute) -> spvld::spirv::FunctionParameterAttribute = |same| same;
const _: fn(GatherModes) -> spvld::spirv::GatherModes = |same| same;
const _: fn(GroupOperation) -> spvld::spirv::GroupOperation = |same| same;
implements!([T: Handle] T: Copy + Into<Id>);
const _: fn(HostAccessQualifier) -> spvld::spirv::HostAccessQualifier = |same| same;
implements!([] Id: Clone + Copy + Eq + From<Block> + From<Function> + From<Type> + From<Value> + Handle + Ord +
  PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
const _: fn(ImageChannelDataType) -> spvld::spirv::ImageChannelDataType = |same| same;
const _: fn(ImageChannelOrder) -> spvld::spirv::ImageChannelOrder = |same| same;
const _: fn(ImageFormat) -> spvld::spirv::ImageFormat = |same| same;
constants!(ImageOperands: NonPrivateTexel NonPrivateTexelKHR VolatileTexel VolatileTexelKHR SignExtend ZeroExtend
  Nontemporal);
functions!(ImageOperands [] (Value) -> ImageOperands: Bias Lod ConstOffset Offset ConstOffsets Sample MinLod
  MakeTexelAvailable MakeTexelAvailableKHR MakeTexelVisible MakeTexelVisibleKHR Offsets);
functions!(ImageOperands [] (Value, Value) -> ImageOperands: Grad);
implements!([] ImageOperands: Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
const _: fn(InitializationModeQualifier) -> spvld::spirv::InitializationModeQualifier = |same| same;
const _: fn(KernelEnqueueFlags) -> spvld::spirv::KernelEnqueueFlags = |same| same;
const _: fn(KernelProfilingInfo) -> spvld::spirv::KernelProfilingInfo = |same| same;
const _: fn(LinkageType) -> spvld::spirv::LinkageType = |same| same;
const _: fn(LoadCacheControl) -> spvld::spirv::LoadCacheControl = |same| same;
constants!(LoopControl: Unroll DontUnroll DependencyInfinite NoFusionALTERA NoFusionINTEL);
functions!(LoopControl [] (u32) -> LoopControl: DependencyLength MinIterations MaxIterations IterationMultiple PeelCount
  PartialCount InitiationIntervalALTERA InitiationIntervalINTEL MaxConcurrencyALTERA MaxConcurrencyINTEL
  DependencyArrayALTERA DependencyArrayINTEL PipelineEnableALTERA PipelineEnableINTEL LoopCoalesceALTERA
  LoopCoalesceINTEL MaxInterleavingALTERA MaxInterleavingINTEL SpeculatedIterationsALTERA SpeculatedIterationsINTEL
  LoopCountALTERA LoopCountINTEL MaxReinvocationDelayALTERA MaxReinvocationDelayINTEL MultipleWaitQueuesQCOM);
implements!([] LoopControl: Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe
  + std::panic::UnwindSafe);
const _: fn(MatrixMultiplyAccumulateOperands) -> spvld::spirv::MatrixMultiplyAccumulateOperands = |same| same;
constants!(MemoryAccess: Volatile Nontemporal NonPrivatePointer NonPrivatePointerKHR);
functions!(MemoryAccess [] (u32) -> MemoryAccess: Aligned);
functions!(MemoryAccess [] (Value) -> MemoryAccess: MakePointerAvailable MakePointerAvailableKHR MakePointerVisible
  MakePointerVisibleKHR AliasScopeINTELMask NoAliasINTELMask);
implements!([] MemoryAccess: Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
const _: fn(MemoryModel) -> spvld::spirv::MemoryModel = |same| same;
const _: fn(MemorySemantics) -> spvld::spirv::MemorySemantics = |same| same;
const _: fn(NamedMaximumNumberOfRegisters) -> spvld::spirv::NamedMaximumNumberOfRegisters = |same| same;
implements!([] Number: Clone + Copy + From<f32> + From<f64> + From<i16> + From<i32> + From<i64> + From<i8> + From<u16> +
  From<u32> + From<u64> + From<u8> + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
functions!(Number [] (u64) -> Number: from_bits);
const _: fn(OverflowModes) -> spvld::spirv::OverflowModes = |same| same;
const _: fn(PackedVectorFormat) -> spvld::spirv::PackedVectorFormat = |same| same;
const _: fn(QuantizationModes) -> spvld::spirv::QuantizationModes = |same| same;
const _: fn(RawAccessChainOperands) -> spvld::spirv::RawAccessChainOperands = |same| same;
const _: fn(RayFlags) -> spvld::spirv::RayFlags = |same| same;
const _: fn(RayQueryCandidateIntersectionType) -> spvld::spirv::RayQueryCandidateIntersectionType = |same| same;
const _: fn(RayQueryCommittedIntersectionType) -> spvld::spirv::RayQueryCommittedIntersectionType = |same| same;
const _: fn(RayQueryIntersection) -> spvld::spirv::RayQueryIntersection = |same| same;
const _: fn(SamplerAddressingMode) -> spvld::spirv::SamplerAddressingMode = |same| same;
const _: fn(SamplerFilterMode) -> spvld::spirv::SamplerFilterMode = |same| same;
const _: fn(Scope) -> spvld::spirv::Scope = |same| same;
const _: fn(SelectionControl) -> spvld::spirv::SelectionControl = |same| same;
const _: fn(SourceLanguage) -> spvld::spirv::SourceLanguage = |same| same;
const _: fn(StorageClass) -> spvld::spirv::StorageClass = |same| same;
const _: fn(StoreCacheControl) -> spvld::spirv::StoreCacheControl = |same| same;
functions!(TensorAddressingOperands [] (Value) -> TensorAddressingOperands: TensorView);
functions!(TensorAddressingOperands [] (Function) -> TensorAddressingOperands: DecodeFunc DecodeVectorFunc);
implements!([] TensorAddressingOperands: Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
const _: fn(TensorClampMode) -> spvld::spirv::TensorClampMode = |same| same;
constants!(TensorOperands: NontemporalARM NonPrivateElementARM);
functions!(TensorOperands [] (Value) -> TensorOperands: OutOfBoundsValueARM MakeElementAvailableARM
  MakeElementVisibleARM);
implements!([] TensorOperands: Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
implements!([] Type: Clone + Copy + Eq + Handle + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
implements!([] Value: Clone + Copy + Eq + Handle + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
}

mod spvld_inspect_api {
use spvld::inspect as module;
use spvld::inspect::{Blob, BlobExport, Description, EntryPoint, InputKind, Mode, Module, Symbol, Variable};
fields!([] Blob { name: String, kind: spvld::PartKind, target: String, bytes: usize, exports: Vec<BlobExport> });
implements!([] Blob: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
fields!([] BlobExport { name: String, demangled: String, stage: Option<String> });
implements!([] BlobExport: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
fields!([] Description { kind: InputKind, modules: Vec<Module>, blobs: Vec<Blob> });
implements!([] Description: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
fields!([] EntryPoint { name: String, model: spvld::spirv::ExecutionModel, signature: String, exported_as:
  Option<String>, modes: Vec<Mode>, interface: Vec<Variable> });
implements!([] EntryPoint: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
constants!(InputKind: Module Archive Library Dxil);
implements!([] InputKind: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
fields!([] Mode { mode: spvld::spirv::ExecutionMode, operands: Vec<Option<u64>> });
implements!([] Mode: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
fields!([] Module { name: String, bytes: usize, version: spvld::spirv::Version, addressing_model:
  spvld::spirv::AddressingModel, memory_model: spvld::spirv::MemoryModel, capabilities: Vec<spvld::spirv::Capability>,
  extensions: Vec<String>, source_extensions: Vec<String>, exports: Vec<Symbol>, imports: Vec<Symbol>, entry_points:
  Vec<EntryPoint>, bindings: Vec<Variable> });
implements!([] Module: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
fields!([] Symbol { name: String, linkage: spvld::spirv::LinkageType, is_function: bool, signature: String, stages:
  Option<Vec<spvld::spirv::ExecutionModel>> });
implements!([] Symbol: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
fields!([] Variable { name: Option<String>, storage_class: spvld::spirv::StorageClass, data_type: String, built_in:
  Option<spvld::spirv::BuiltIn>, location: Option<u32>, set: Option<u32>, binding: Option<u32> });
implements!([] Variable: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
}

mod spvld_spirv_api {
use spvld::spirv as module;
use spvld::spirv::{AccessQualifier, AddressingModel, BuiltIn, Capability, ComponentType, CooperativeMatrixLayout,
  CooperativeMatrixOperands, CooperativeMatrixReduce, CooperativeMatrixUse, CooperativeVectorMatrixLayout, Decoration,
  Dim, ExecutionMode, ExecutionModel, FPDenormMode, FPEncoding, FPFastMathMode, FPOperationMode, FPRoundingMode,
  FragmentShadingRate, FunctionControl, FunctionParameterAttribute, GatherModes, GroupOperation, HostAccessQualifier,
  ImageChannelDataType, ImageChannelOrder, ImageFormat, ImageOperands, InitializationModeQualifier, KernelEnqueueFlags,
  KernelProfilingInfo, LinkageType, LoadCacheControl, LoopControl, MatrixMultiplyAccumulateOperands, MemoryAccess,
  MemoryModel, MemorySemantics, NamedMaximumNumberOfRegisters, Op, OverflowModes, PackedVectorFormat, QuantizationModes,
  RawAccessChainOperands, RayFlags, RayQueryCandidateIntersectionType, RayQueryCommittedIntersectionType,
  RayQueryIntersection, SamplerAddressingMode, SamplerFilterMode, Scope, SelectionControl, SourceLanguage, StorageClass,
  StoreCacheControl, TensorAddressingOperands, TensorClampMode, TensorOperands, Version};
all_fields!([] AccessQualifier { 0: u32 });
implements!([] AccessQualifier: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(AccessQualifier: ReadOnly=0 WriteOnly=1 ReadWrite=2);
all_fields!([] AddressingModel { 0: u32 });
implements!([] AddressingModel: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(AddressingModel: Logical=0 Physical32=1 Physical64=2 PhysicalStorageBuffer64=5348
  PhysicalStorageBuffer64EXT=5348);
all_fields!([] BuiltIn { 0: u32 });
implements!([] BuiltIn: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(BuiltIn: Position=0 PointSize=1 ClipDistance=3 CullDistance=4 VertexId=5 InstanceId=6 PrimitiveId=7
  InvocationId=8 Layer=9 ViewportIndex=10 TessLevelOuter=11 TessLevelInner=12 TessCoord=13 PatchVertices=14 FragCoord=15
  PointCoord=16 FrontFacing=17 SampleId=18 SamplePosition=19 SampleMask=20 FragDepth=22 HelperInvocation=23
  NumWorkgroups=24 WorkgroupSize=25 WorkgroupId=26 LocalInvocationId=27 GlobalInvocationId=28 LocalInvocationIndex=29
  WorkDim=30 GlobalSize=31 EnqueuedWorkgroupSize=32 GlobalOffset=33 GlobalLinearId=34 SubgroupSize=36 SubgroupMaxSize=37
  NumSubgroups=38 NumEnqueuedSubgroups=39 SubgroupId=40 SubgroupLocalInvocationId=41 VertexIndex=42 InstanceIndex=43
  CoreIDARM=4160 CoreCountARM=4161 CoreMaxIDARM=4162 WarpIDARM=4163 WarpMaxIDARM=4164 SubgroupEqMask=4416
  SubgroupEqMaskKHR=4416 SubgroupGeMask=4417 SubgroupGeMaskKHR=4417 SubgroupGtMask=4418 SubgroupGtMaskKHR=4418
  SubgroupLeMask=4419 SubgroupLeMaskKHR=4419 SubgroupLtMask=4420 SubgroupLtMaskKHR=4420 BaseVertex=4424
  BaseInstance=4425 DrawIndex=4426 PrimitiveShadingRateKHR=4432 DeviceIndex=4438 ViewIndex=4440 ShadingRateKHR=4444
  TileOffsetQCOM=4492 TileDimensionQCOM=4493 TileApronSizeQCOM=4494 BaryCoordNoPerspAMD=4992
  BaryCoordNoPerspCentroidAMD=4993 BaryCoordNoPerspSampleAMD=4994 BaryCoordSmoothAMD=4995
  BaryCoordSmoothCentroidAMD=4996 BaryCoordSmoothSampleAMD=4997 BaryCoordPullModelAMD=4998 FragStencilRefEXT=5014
  RemainingRecursionLevelsAMDX=5021 ShaderIndexAMDX=5073 SamplerHeapEXT=5122 ResourceHeapEXT=5123 ViewportMaskNV=5253
  SecondaryPositionNV=5257 SecondaryViewportMaskNV=5258 PositionPerViewNV=5261 ViewportMaskPerViewNV=5262
  FullyCoveredEXT=5264 TaskCountNV=5274 PrimitiveCountNV=5275 PrimitiveIndicesNV=5276 ClipDistancePerViewNV=5277
  CullDistancePerViewNV=5278 LayerPerViewNV=5279 MeshViewCountNV=5280 MeshViewIndicesNV=5281 BaryCoordKHR=5286
  BaryCoordNV=5286 BaryCoordNoPerspKHR=5287 BaryCoordNoPerspNV=5287 FragSizeEXT=5292 FragmentSizeNV=5292
  FragInvocationCountEXT=5293 InvocationsPerPixelNV=5293 PrimitivePointIndicesEXT=5294 PrimitiveLineIndicesEXT=5295
  PrimitiveTriangleIndicesEXT=5296 CullPrimitiveEXT=5299 LaunchIdKHR=5319 LaunchIdNV=5319 LaunchSizeKHR=5320
  LaunchSizeNV=5320 WorldRayOriginKHR=5321 WorldRayOriginNV=5321 WorldRayDirectionKHR=5322 WorldRayDirectionNV=5322
  ObjectRayOriginKHR=5323 ObjectRayOriginNV=5323 ObjectRayDirectionKHR=5324 ObjectRayDirectionNV=5324 RayTminKHR=5325
  RayTminNV=5325 RayTmaxKHR=5326 RayTmaxNV=5326 InstanceCustomIndexKHR=5327 InstanceCustomIndexNV=5327
  ObjectToWorldKHR=5330 ObjectToWorldNV=5330 WorldToObjectKHR=5331 WorldToObjectNV=5331 HitTNV=5332 HitKindKHR=5333
  HitKindNV=5333 CurrentRayTimeNV=5334 HitTriangleVertexPositionsKHR=5335 HitMicroTriangleVertexPositionsNV=5337
  HitMicroTriangleVertexBarycentricsNV=5344 IncomingRayFlagsKHR=5351 IncomingRayFlagsNV=5351 RayGeometryIndexKHR=5352
  HitIsSphereNV=5359 HitIsLSSNV=5360 HitSpherePositionNV=5361 WarpsPerSMNV=5374 SMCountNV=5375 WarpIDNV=5376 SMIDNV=5377
  HitLSSPositionsNV=5396 HitKindFrontFacingMicroTriangleNV=5405 HitKindBackFacingMicroTriangleNV=5406
  HitSphereRadiusNV=5420 HitLSSRadiiNV=5421 ClusterIDNV=5436 CullMaskKHR=6021);
all_fields!([] Capability { 0: u32 });
implements!([] Capability: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(Capability: Matrix=0 Shader=1 Geometry=2 Tessellation=3 Addresses=4 Linkage=5 Kernel=6 Vector16=7
  Float16Buffer=8 Float16=9 Float64=10 Int64=11 Int64Atomics=12 ImageBasic=13 ImageReadWrite=14 ImageMipmap=15 Pipes=17
  Groups=18 DeviceEnqueue=19 LiteralSampler=20 AtomicStorage=21 Int16=22 TessellationPointSize=23 GeometryPointSize=24
  ImageGatherExtended=25 StorageImageMultisample=27 UniformBufferArrayDynamicIndexing=28
  SampledImageArrayDynamicIndexing=29 StorageBufferArrayDynamicIndexing=30 StorageImageArrayDynamicIndexing=31
  ClipDistance=32 CullDistance=33 ImageCubeArray=34 SampleRateShading=35 ImageRect=36 SampledRect=37 GenericPointer=38
  Int8=39 InputAttachment=40 SparseResidency=41 MinLod=42 Sampled1D=43 Image1D=44 SampledCubeArray=45 SampledBuffer=46
  ImageBuffer=47 ImageMSArray=48 StorageImageExtendedFormats=49 ImageQuery=50 DerivativeControl=51
  InterpolationFunction=52 TransformFeedback=53 GeometryStreams=54 StorageImageReadWithoutFormat=55
  StorageImageWriteWithoutFormat=56 MultiViewport=57 SubgroupDispatch=58 NamedBarrier=59 PipeStorage=60
  GroupNonUniform=61 GroupNonUniformVote=62 GroupNonUniformArithmetic=63 GroupNonUniformBallot=64
  GroupNonUniformShuffle=65 GroupNonUniformShuffleRelative=66 GroupNonUniformClustered=67 GroupNonUniformQuad=68
  ShaderLayer=69 ShaderViewportIndex=70 UniformDecoration=71 CoreBuiltinsARM=4165 TileImageColorReadAccessEXT=4166
  TileImageDepthReadAccessEXT=4167 TileImageStencilReadAccessEXT=4168 TensorsARM=4174
  StorageTensorArrayDynamicIndexingARM=4175 StorageTensorArrayNonUniformIndexingARM=4176 GraphARM=4191
  CooperativeMatrixLayoutsARM=4201 Float8EXT=4212 Float8CooperativeMatrixEXT=4213 Float6EXT=4228 Float4EXT=4229
  Float8UnsignedE8M0EXT=4230 MXInt8EXT=4231 BitcastExtractEXT=4232 FragmentShadingRateKHR=4422 SubgroupBallotKHR=4423
  DrawParameters=4427 WorkgroupMemoryExplicitLayoutKHR=4428 WorkgroupMemoryExplicitLayout8BitAccessKHR=4429
  WorkgroupMemoryExplicitLayout16BitAccessKHR=4430 SubgroupVoteKHR=4431 StorageBuffer16BitAccess=4433
  StorageUniformBufferBlock16=4433 UniformAndStorageBuffer16BitAccess=4434 StorageUniform16=4434
  StoragePushConstant16=4435 StorageInputOutput16=4436 DeviceGroup=4437 MultiView=4439
  VariablePointersStorageBuffer=4441 VariablePointers=4442 AtomicStorageOps=4445 SampleMaskPostDepthCoverage=4447
  StorageBuffer8BitAccess=4448 UniformAndStorageBuffer8BitAccess=4449 StoragePushConstant8=4450 DenormPreserve=4464
  DenormFlushToZero=4465 SignedZeroInfNanPreserve=4466 RoundingModeRTE=4467 RoundingModeRTZ=4468
  RayQueryProvisionalKHR=4471 RayQueryKHR=4472 UntypedPointersKHR=4473 RayTraversalPrimitiveCullingKHR=4478
  RayTracingKHR=4479 TextureSampleWeightedQCOM=4484 TextureBoxFilterQCOM=4485 TextureBlockMatchQCOM=4486
  TileShadingQCOM=4495 CooperativeMatrixConversionQCOM=4496 TextureBlockMatch2QCOM=4498 BFloat16MulAddQCOM=4504
  SubgroupSizeQCOM=4506 MultipleWaitQueuesQCOM=4539 ImageGatherLinearQCOM=4543 ImageGatherExtendedModesQCOM=4544
  Float16ImageAMD=5008 ImageGatherBiasLodAMD=5009 FragmentMaskAMD=5010 StencilExportEXT=5013 ImageReadWriteLodAMD=5015
  Int64ImageEXT=5016 ShaderClockKHR=5055 ShaderEnqueueAMDX=5067 QuadControlKHR=5087 Int4TypeINTEL=5112
  Int4CooperativeMatrixINTEL=5114 BFloat16TypeKHR=5116 BFloat16DotProductKHR=5117 BFloat16CooperativeMatrixKHR=5118
  AbortKHR=5120 DescriptorHeapEXT=5128 ConstantDataKHR=5146 PoisonFreezeKHR=5156 WeakLinkageAMD=5181
  SampleMaskOverrideCoverageNV=5249 GeometryShaderPassthroughNV=5251 ShaderViewportIndexLayerEXT=5254
  ShaderViewportIndexLayerNV=5254 ShaderViewportMaskNV=5255 ShaderStereoViewNV=5259 PerViewAttributesNV=5260
  FragmentFullyCoveredEXT=5265 MeshShadingNV=5266 ImageFootprintNV=5282 MeshShadingEXT=5283 FragmentBarycentricKHR=5284
  FragmentBarycentricNV=5284 ComputeDerivativeGroupQuadsKHR=5288 ComputeDerivativeGroupQuadsNV=5288
  FragmentDensityEXT=5291 ShadingRateNV=5291 GroupNonUniformPartitionedEXT=5297 GroupNonUniformPartitionedNV=5297
  ShaderNonUniform=5301 ShaderNonUniformEXT=5301 RuntimeDescriptorArray=5302 RuntimeDescriptorArrayEXT=5302
  InputAttachmentArrayDynamicIndexing=5303 InputAttachmentArrayDynamicIndexingEXT=5303
  UniformTexelBufferArrayDynamicIndexing=5304 UniformTexelBufferArrayDynamicIndexingEXT=5304
  StorageTexelBufferArrayDynamicIndexing=5305 StorageTexelBufferArrayDynamicIndexingEXT=5305
  UniformBufferArrayNonUniformIndexing=5306 UniformBufferArrayNonUniformIndexingEXT=5306
  SampledImageArrayNonUniformIndexing=5307 SampledImageArrayNonUniformIndexingEXT=5307
  StorageBufferArrayNonUniformIndexing=5308 StorageBufferArrayNonUniformIndexingEXT=5308
  StorageImageArrayNonUniformIndexing=5309 StorageImageArrayNonUniformIndexingEXT=5309
  InputAttachmentArrayNonUniformIndexing=5310 InputAttachmentArrayNonUniformIndexingEXT=5310
  UniformTexelBufferArrayNonUniformIndexing=5311 UniformTexelBufferArrayNonUniformIndexingEXT=5311
  StorageTexelBufferArrayNonUniformIndexing=5312 StorageTexelBufferArrayNonUniformIndexingEXT=5312
  RayTracingPositionFetchKHR=5336 RayTracingNV=5340 RayTracingMotionBlurNV=5341 VulkanMemoryModel=5345
  VulkanMemoryModelKHR=5345 VulkanMemoryModelDeviceScope=5346 VulkanMemoryModelDeviceScopeKHR=5346
  PhysicalStorageBufferAddresses=5347 PhysicalStorageBufferAddressesEXT=5347 ComputeDerivativeGroupLinearKHR=5350
  ComputeDerivativeGroupLinearNV=5350 RayTracingProvisionalKHR=5353 CooperativeMatrixNV=5357
  FragmentShaderSampleInterlockEXT=5363 FragmentShaderShadingRateInterlockEXT=5372 ShaderSMBuiltinsNV=5373
  FragmentShaderPixelInterlockEXT=5378 DemoteToHelperInvocation=5379 DemoteToHelperInvocationEXT=5379
  DisplacementMicromapNV=5380 RayTracingOpacityMicromapKHR=5381 RayTracingOpacityMicromapEXT=5381
  ShaderInvocationReorderNV=5383 ShaderInvocationReorderEXT=5388 BindlessTextureNV=5390 RayQueryPositionFetchKHR=5391
  CooperativeVectorNV=5394 AtomicFloat16VectorNV=5404 RayTracingDisplacementMicromapNV=5409 RawAccessChainsNV=5414
  RayTracingSpheresGeometryNV=5418 RayTracingLinearSweptSpheresGeometryNV=5419 PushConstantBanksNV=5423
  LongVectorEXT=5425 Shader64BitIndexingEXT=5426 CooperativeMatrixConversionsEXT=5429
  CooperativeMatrixReductionsEXT=5430 CooperativeMatrixReductionsNV=5430 CooperativeMatrixConversionsNV=5431
  CooperativeMatrixPerElementOperationsEXT=5432 CooperativeMatrixPerElementOperationsNV=5432
  CooperativeMatrixTensorAddressingNV=5433 CooperativeMatrixBlockLoadsNV=5434 CooperativeVectorTrainingNV=5435
  RayTracingClusterAccelerationStructureNV=5437 CooperativeMatrixGetCoordinateEXT=5438 TensorAddressingNV=5439
  CooperativeMatrixDecodeVectorNV=5447 SubgroupShuffleINTEL=5568 SubgroupBufferBlockIOINTEL=5569
  SubgroupImageBlockIOINTEL=5570 SubgroupImageMediaBlockIOINTEL=5579 RoundToInfinityINTEL=5582
  FloatingPointModeINTEL=5583 IntegerFunctions2INTEL=5584 FunctionPointersINTEL=5603 IndirectReferencesINTEL=5604
  AsmINTEL=5606 AtomicFloat32MinMaxEXT=5612 AtomicFloat64MinMaxEXT=5613 AtomicFloat16MinMaxEXT=5616
  VectorComputeINTEL=5617 VectorAnyINTEL=5619 ExpectAssumeKHR=5629 SubgroupAvcMotionEstimationINTEL=5696
  SubgroupAvcMotionEstimationIntraINTEL=5697 SubgroupAvcMotionEstimationChromaINTEL=5698 VariableLengthArrayINTEL=5817
  FunctionFloatControlINTEL=5821 FPGAMemoryAttributesALTERA=5824 FPGAMemoryAttributesINTEL=5824 FPFastMathModeINTEL=5837
  ArbitraryPrecisionIntegersALTERA=5844 ArbitraryPrecisionIntegersINTEL=5844 ArbitraryPrecisionFloatingPointALTERA=5845
  ArbitraryPrecisionFloatingPointINTEL=5845 UnstructuredLoopControlsINTEL=5886 FPGALoopControlsALTERA=5888
  FPGALoopControlsINTEL=5888 KernelAttributesINTEL=5892 FPGAKernelAttributesINTEL=5897 FPGAMemoryAccessesALTERA=5898
  FPGAMemoryAccessesINTEL=5898 FPGAClusterAttributesALTERA=5904 FPGAClusterAttributesINTEL=5904 LoopFuseALTERA=5906
  LoopFuseINTEL=5906 FPGADSPControlALTERA=5908 FPGADSPControlINTEL=5908 MemoryAccessAliasingINTEL=5910
  FPGAInvocationPipeliningAttributesALTERA=5916 FPGAInvocationPipeliningAttributesINTEL=5916
  FPGABufferLocationALTERA=5920 FPGABufferLocationINTEL=5920 ArbitraryPrecisionFixedPointALTERA=5922
  ArbitraryPrecisionFixedPointINTEL=5922 USMStorageClassesALTERA=5935 USMStorageClassesINTEL=5935
  RuntimeAlignedAttributeALTERA=5939 RuntimeAlignedAttributeINTEL=5939 IOPipesALTERA=5943 IOPipesINTEL=5943
  BlockingPipesALTERA=5945 BlockingPipesINTEL=5945 FPGARegALTERA=5948 FPGARegINTEL=5948 DotProductInputAll=6016
  DotProductInputAllKHR=6016 DotProductInput4x8Bit=6017 DotProductInput4x8BitKHR=6017 DotProductInput4x8BitPacked=6018
  DotProductInput4x8BitPackedKHR=6018 DotProduct=6019 DotProductKHR=6019 RayCullMaskKHR=6020 CooperativeMatrixKHR=6022
  ReplicatedCompositesEXT=6024 BitInstructions=6025 GroupNonUniformRotateKHR=6026 FloatControls2=6029 FMAKHR=6030
  RayTracingOpacityMicromapExecutionModeKHR=6032 AtomicFloat32AddEXT=6033 AtomicFloat64AddEXT=6034
  LongCompositesINTEL=6089 OptNoneEXT=6094 OptNoneINTEL=6094 AtomicFloat16AddEXT=6095 DebugInfoModuleINTEL=6114
  BFloat16ConversionINTEL=6115 SplitBarrierEXT=6141 SplitBarrierINTEL=6141 ArithmeticFenceEXT=6144
  FPGAClusterAttributesV2ALTERA=6150 FPGAClusterAttributesV2INTEL=6150 FPGAKernelAttributesv2INTEL=6161
  TaskSequenceALTERA=6162 TaskSequenceINTEL=6162 FPMaxErrorINTEL=6169 FPGALatencyControlALTERA=6171
  FPGALatencyControlINTEL=6171 FPGAArgumentInterfacesALTERA=6174 FPGAArgumentInterfacesINTEL=6174
  GlobalVariableHostAccessINTEL=6187 GlobalVariableFPGADecorationsALTERA=6189 GlobalVariableFPGADecorationsINTEL=6189
  SubgroupBufferPrefetchINTEL=6220 Subgroup2DBlockIOINTEL=6228 Subgroup2DBlockTransformINTEL=6229
  Subgroup2DBlockTransposeINTEL=6230 SubgroupMatrixMultiplyAccumulateINTEL=6236 TernaryBitwiseFunctionINTEL=6241
  UntypedVariableLengthArrayINTEL=6243 SpecConditionalINTEL=6245 FunctionVariantsINTEL=6246 PredicatedIOINTEL=6257
  RoundedDivideSqrtINTEL=6265 GroupUniformArithmeticKHR=6400 TensorFloat32RoundingINTEL=6425
  MaskedGatherScatterINTEL=6427 CacheControlsINTEL=6441 RegisterLimitsINTEL=6460 BindlessImagesINTEL=6528
  DotProductFloat16AccFloat32VALVE=6912 DotProductFloat16AccFloat16VALVE=6913 DotProductBFloat16AccVALVE=6914
  DotProductFloat8AccFloat32VALVE=6915 IntrinsicSAMSUNG=7041);
all_fields!([] ComponentType { 0: u32 });
implements!([] ComponentType: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(ComponentType: Float16NV=0 Float32NV=1 Float64NV=2 SignedInt8NV=3 SignedInt16NV=4 SignedInt32NV=5
  SignedInt64NV=6 UnsignedInt8NV=7 UnsignedInt16NV=8 UnsignedInt32NV=9 UnsignedInt64NV=10 SignedInt8PackedNV=1000491000
  UnsignedInt8PackedNV=1000491001 FloatE4M3NV=1000491002 FloatE5M2NV=1000491003);
all_fields!([] CooperativeMatrixLayout { 0: u32 });
implements!([] CooperativeMatrixLayout: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(CooperativeMatrixLayout: RowMajorKHR=0 ColumnMajorKHR=1 RowBlockedInterleavedARM=4202
  ColumnBlockedInterleavedARM=4203);
all_fields!([] CooperativeMatrixOperands { 0: u32 });
implements!([] CooperativeMatrixOperands: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = CooperativeMatrixOperands> +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(CooperativeMatrixOperands: NoneKHR=0 MatrixASignedComponentsKHR=1 MatrixBSignedComponentsKHR=2
  MatrixCSignedComponentsKHR=4 MatrixResultSignedComponentsKHR=8 SaturatingAccumulationKHR=16);
all_fields!([] CooperativeMatrixReduce { 0: u32 });
implements!([] CooperativeMatrixReduce: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = CooperativeMatrixReduce> +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(CooperativeMatrixReduce: Row=1 Column=2 CooperativeMatrixReduce2x2=4);
all_fields!([] CooperativeMatrixUse { 0: u32 });
implements!([] CooperativeMatrixUse: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(CooperativeMatrixUse: MatrixAKHR=0 MatrixBKHR=1 MatrixAccumulatorKHR=2);
all_fields!([] CooperativeVectorMatrixLayout { 0: u32 });
implements!([] CooperativeVectorMatrixLayout: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(CooperativeVectorMatrixLayout: RowMajorNV=0 ColumnMajorNV=1 InferencingOptimalNV=2 TrainingOptimalNV=3);
all_fields!([] Decoration { 0: u32 });
implements!([] Decoration: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(Decoration: RelaxedPrecision=0 SpecId=1 Block=2 BufferBlock=3 RowMajor=4 ColMajor=5 ArrayStride=6
  MatrixStride=7 GLSLShared=8 GLSLPacked=9 CPacked=10 BuiltIn=11 NoPerspective=13 Flat=14 Patch=15 Centroid=16 Sample=17
  Invariant=18 Restrict=19 Aliased=20 Volatile=21 Constant=22 Coherent=23 NonWritable=24 NonReadable=25 Uniform=26
  UniformId=27 SaturatedConversion=28 Stream=29 Location=30 Component=31 Index=32 Binding=33 DescriptorSet=34 Offset=35
  XfbBuffer=36 XfbStride=37 FuncParamAttr=38 FPRoundingMode=39 FPFastMathMode=40 LinkageAttributes=41 NoContraction=42
  InputAttachmentIndex=43 Alignment=44 MaxByteOffset=45 AlignmentId=46 MaxByteOffsetId=47
  SaturatedToLargestFloat8NormalConversionEXT=4216 NoSignedWrap=4469 NoUnsignedWrap=4470 WeightTextureQCOM=4487
  BlockMatchTextureQCOM=4488 BlockMatchSamplerQCOM=4499 ExplicitInterpAMD=4999 NodeSharesPayloadLimitsWithAMDX=5019
  NodeMaxPayloadsAMDX=5020 TrackFinishWritingAMDX=5078 PayloadNodeNameAMDX=5091 PayloadNodeBaseIndexAMDX=5098
  PayloadNodeSparseArrayAMDX=5099 PayloadNodeArraySizeAMDX=5100 PayloadDispatchIndirectAMDX=5105 ArrayStrideIdEXT=5124
  OffsetIdEXT=5125 UTFEncodedKHR=5145 OverrideCoverageNV=5248 PassthroughNV=5250 ViewportRelativeNV=5252
  SecondaryViewportRelativeNV=5256 PerPrimitiveEXT=5271 PerPrimitiveNV=5271 PerViewNV=5272 PerTaskNV=5273
  PerVertexKHR=5285 PerVertexNV=5285 NonUniform=5300 NonUniformEXT=5300 RestrictPointer=5355 RestrictPointerEXT=5355
  AliasedPointer=5356 AliasedPointerEXT=5356 MemberOffsetNV=5358 HitObjectShaderRecordBufferNV=5386
  HitObjectShaderRecordBufferEXT=5389 BankNV=5397 BindlessSamplerNV=5398 BindlessImageNV=5399 BoundSamplerNV=5400
  BoundImageNV=5401 CooperativeMatrixTransposeEXT=5440 SIMTCallINTEL=5599 ReferencedIndirectlyINTEL=5602
  ClobberINTEL=5607 SideEffectsINTEL=5608 VectorComputeVariableINTEL=5624 FuncParamIOKindINTEL=5625
  VectorComputeFunctionINTEL=5626 StackCallINTEL=5627 GlobalVariableOffsetINTEL=5628 CounterBuffer=5634
  HlslCounterBufferGOOGLE=5634 UserSemantic=5635 HlslSemanticGOOGLE=5635 UserTypeGOOGLE=5636
  FunctionRoundingModeINTEL=5822 FunctionDenormModeINTEL=5823 RegisterALTERA=5825 RegisterINTEL=5825 MemoryALTERA=5826
  MemoryINTEL=5826 NumbanksALTERA=5827 NumbanksINTEL=5827 BankwidthALTERA=5828 BankwidthINTEL=5828
  MaxPrivateCopiesALTERA=5829 MaxPrivateCopiesINTEL=5829 SinglepumpALTERA=5830 SinglepumpINTEL=5830
  DoublepumpALTERA=5831 DoublepumpINTEL=5831 MaxReplicatesALTERA=5832 MaxReplicatesINTEL=5832 SimpleDualPortALTERA=5833
  SimpleDualPortINTEL=5833 MergeALTERA=5834 MergeINTEL=5834 BankBitsALTERA=5835 BankBitsINTEL=5835
  ForcePow2DepthALTERA=5836 ForcePow2DepthINTEL=5836 StridesizeALTERA=5883 StridesizeINTEL=5883 WordsizeALTERA=5884
  WordsizeINTEL=5884 TrueDualPortALTERA=5885 TrueDualPortINTEL=5885 BurstCoalesceALTERA=5899 BurstCoalesceINTEL=5899
  CacheSizeALTERA=5900 CacheSizeINTEL=5900 DontStaticallyCoalesceALTERA=5901 DontStaticallyCoalesceINTEL=5901
  PrefetchALTERA=5902 PrefetchINTEL=5902 StallEnableALTERA=5905 StallEnableINTEL=5905 FuseLoopsInFunctionALTERA=5907
  FuseLoopsInFunctionINTEL=5907 MathOpDSPModeALTERA=5909 MathOpDSPModeINTEL=5909 AliasScopeINTEL=5914 NoAliasINTEL=5915
  InitiationIntervalALTERA=5917 InitiationIntervalINTEL=5917 MaxConcurrencyALTERA=5918 MaxConcurrencyINTEL=5918
  PipelineEnableALTERA=5919 PipelineEnableINTEL=5919 BufferLocationALTERA=5921 BufferLocationINTEL=5921
  IOPipeStorageALTERA=5944 IOPipeStorageINTEL=5944 FunctionFloatingPointModeINTEL=6080 SingleElementVectorINTEL=6085
  VectorComputeCallableFunctionINTEL=6087 MediaBlockIOINTEL=6140 StallFreeALTERA=6151 StallFreeINTEL=6151
  FPMaxErrorDecorationINTEL=6170 LatencyControlLabelALTERA=6172 LatencyControlLabelINTEL=6172
  LatencyControlConstraintALTERA=6173 LatencyControlConstraintINTEL=6173 ConduitKernelArgumentALTERA=6175
  ConduitKernelArgumentINTEL=6175 RegisterMapKernelArgumentALTERA=6176 RegisterMapKernelArgumentINTEL=6176
  MMHostInterfaceAddressWidthALTERA=6177 MMHostInterfaceAddressWidthINTEL=6177 MMHostInterfaceDataWidthALTERA=6178
  MMHostInterfaceDataWidthINTEL=6178 MMHostInterfaceLatencyALTERA=6179 MMHostInterfaceLatencyINTEL=6179
  MMHostInterfaceReadWriteModeALTERA=6180 MMHostInterfaceReadWriteModeINTEL=6180 MMHostInterfaceMaxBurstALTERA=6181
  MMHostInterfaceMaxBurstINTEL=6181 MMHostInterfaceWaitRequestALTERA=6182 MMHostInterfaceWaitRequestINTEL=6182
  StableKernelArgumentALTERA=6183 StableKernelArgumentINTEL=6183 HostAccessINTEL=6188 InitModeALTERA=6190
  InitModeINTEL=6190 ImplementInRegisterMapALTERA=6191 ImplementInRegisterMapINTEL=6191 ConditionalINTEL=6247
  CacheControlLoadINTEL=6442 CacheControlStoreINTEL=6443 IntrinsicSAMSUNG=7040);
all_fields!([] Dim { 0: u32 });
implements!([] Dim: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(Dim: Dim1D=0 Dim2D=1 Dim3D=2 Cube=3 Rect=4 Buffer=5 SubpassData=6 TileImageDataEXT=4173);
all_fields!([] ExecutionMode { 0: u32 });
implements!([] ExecutionMode: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(ExecutionMode: Invocations=0 SpacingEqual=1 SpacingFractionalEven=2 SpacingFractionalOdd=3 VertexOrderCw=4
  VertexOrderCcw=5 PixelCenterInteger=6 OriginUpperLeft=7 OriginLowerLeft=8 EarlyFragmentTests=9 PointMode=10 Xfb=11
  DepthReplacing=12 DepthGreater=14 DepthLess=15 DepthUnchanged=16 LocalSize=17 LocalSizeHint=18 InputPoints=19
  InputLines=20 InputLinesAdjacency=21 Triangles=22 InputTrianglesAdjacency=23 Quads=24 Isolines=25 OutputVertices=26
  OutputPoints=27 OutputLineStrip=28 OutputTriangleStrip=29 VecTypeHint=30 ContractionOff=31 Initializer=33 Finalizer=34
  SubgroupSize=35 SubgroupsPerWorkgroup=36 SubgroupsPerWorkgroupId=37 LocalSizeId=38 LocalSizeHintId=39
  NonCoherentColorAttachmentReadEXT=4169 NonCoherentDepthAttachmentReadEXT=4170 NonCoherentStencilAttachmentReadEXT=4171
  SubgroupUniformControlFlowKHR=4421 PostDepthCoverage=4446 DenormPreserve=4459 DenormFlushToZero=4460
  SignedZeroInfNanPreserve=4461 RoundingModeRTE=4462 RoundingModeRTZ=4463 NonCoherentTileAttachmentReadQCOM=4489
  TileShadingRateQCOM=4490 SubgroupSizeHalfQCOM=4507 SubgroupSizeFullQCOM=4508 EarlyAndLateFragmentTestsAMD=5017
  StencilRefReplacingEXT=5027 CoalescingAMDX=5069 IsApiEntryAMDX=5070 MaxNodeRecursionAMDX=5071
  StaticNumWorkgroupsAMDX=5072 ShaderIndexAMDX=5073 MaxNumWorkgroupsAMDX=5077 StencilRefUnchangedFrontAMD=5079
  StencilRefGreaterFrontAMD=5080 StencilRefLessFrontAMD=5081 StencilRefUnchangedBackAMD=5082
  StencilRefGreaterBackAMD=5083 StencilRefLessBackAMD=5084 QuadDerivativesKHR=5088 RequireFullQuadsKHR=5089
  SharesInputWithAMDX=5102 ArithmeticPoisonKHR=5157 OutputLinesEXT=5269 OutputLinesNV=5269 OutputPrimitivesEXT=5270
  OutputPrimitivesNV=5270 DerivativeGroupQuadsKHR=5289 DerivativeGroupQuadsNV=5289 DerivativeGroupLinearKHR=5290
  DerivativeGroupLinearNV=5290 OutputTrianglesEXT=5298 OutputTrianglesNV=5298 PixelInterlockOrderedEXT=5366
  PixelInterlockUnorderedEXT=5367 SampleInterlockOrderedEXT=5368 SampleInterlockUnorderedEXT=5369
  ShadingRateInterlockOrderedEXT=5370 ShadingRateInterlockUnorderedEXT=5371 Shader64BitIndexingEXT=5427
  SharedLocalMemorySizeINTEL=5618 RoundingModeRTPINTEL=5620 RoundingModeRTNINTEL=5621 FloatingPointModeALTINTEL=5622
  FloatingPointModeIEEEINTEL=5623 MaxWorkgroupSizeINTEL=5893 MaxWorkDimINTEL=5894 NoGlobalOffsetINTEL=5895
  NumSIMDWorkitemsINTEL=5896 SchedulerTargetFmaxMhzINTEL=5903 MaximallyReconvergesKHR=6023 FPFastMathDefault=6028
  OpacityMicromapIdKHR=6031 StreamingInterfaceINTEL=6154 RegisterMapInterfaceINTEL=6160 NamedBarrierCountINTEL=6417
  MaximumRegistersINTEL=6461 MaximumRegistersIdINTEL=6462 NamedMaximumRegistersINTEL=6463);
all_fields!([] ExecutionModel { 0: u32 });
implements!([] ExecutionModel: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(ExecutionModel: Vertex=0 TessellationControl=1 TessellationEvaluation=2 Geometry=3 Fragment=4 GLCompute=5
  Kernel=6 TaskNV=5267 MeshNV=5268 RayGenerationKHR=5313 RayGenerationNV=5313 IntersectionKHR=5314 IntersectionNV=5314
  AnyHitKHR=5315 AnyHitNV=5315 ClosestHitKHR=5316 ClosestHitNV=5316 MissKHR=5317 MissNV=5317 CallableKHR=5318
  CallableNV=5318 TaskEXT=5364 MeshEXT=5365);
all_fields!([] FPDenormMode { 0: u32 });
implements!([] FPDenormMode: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(FPDenormMode: Preserve=0 FlushToZero=1);
all_fields!([] FPEncoding { 0: u32 });
implements!([] FPEncoding: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(FPEncoding: BFloat16KHR=0 Float8E4M3EXT=4214 Float8E5M2EXT=4215 Float6E2M3EXT=4223 Float6E3M2EXT=4224
  Float4E2M1EXT=4225 Float8UnsignedE8M0EXT=4226 MXInt8EXT=4227);
all_fields!([] FPFastMathMode { 0: u32 });
implements!([] FPFastMathMode: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = FPFastMathMode> + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
numbers!(FPFastMathMode: None=0 NotNaN=1 NotInf=2 NSZ=4 AllowRecip=8 Fast=16 AllowContract=65536
  AllowContractFastINTEL=65536 AllowReassoc=131072 AllowReassocINTEL=131072 AllowTransform=262144);
all_fields!([] FPOperationMode { 0: u32 });
implements!([] FPOperationMode: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(FPOperationMode: IEEE=0 ALT=1);
all_fields!([] FPRoundingMode { 0: u32 });
implements!([] FPRoundingMode: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(FPRoundingMode: RTE=0 RTZ=1 RTP=2 RTN=3);
all_fields!([] FragmentShadingRate { 0: u32 });
implements!([] FragmentShadingRate: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = FragmentShadingRate> +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(FragmentShadingRate: Vertical2Pixels=1 Vertical4Pixels=2 Horizontal2Pixels=4 Horizontal4Pixels=8);
all_fields!([] FunctionControl { 0: u32 });
implements!([] FunctionControl: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = FunctionControl> + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
numbers!(FunctionControl: None=0 Inline=1 DontInline=2 Pure=4 Const=8 OptNoneEXT=65536 OptNoneINTEL=65536);
all_fields!([] FunctionParameterAttribute { 0: u32 });
implements!([] FunctionParameterAttribute: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(FunctionParameterAttribute: Zext=0 Sext=1 ByVal=2 Sret=3 NoAlias=4 NoCapture=5 NoWrite=6 NoReadWrite=7
  RuntimeAlignedALTERA=5940 RuntimeAlignedINTEL=5940);
all_fields!([] GatherModes { 0: u32 });
implements!([] GatherModes: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(GatherModes: Gather4x1QCOM=0 GatherDQCOM=1 GatherH2QCOM=2 GatherV2QCOM=3);
all_fields!([] GroupOperation { 0: u32 });
implements!([] GroupOperation: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(GroupOperation: Reduce=0 InclusiveScan=1 ExclusiveScan=2 ClusteredReduce=3 PartitionedReduceEXT=6
  PartitionedReduceNV=6 PartitionedInclusiveScanEXT=7 PartitionedInclusiveScanNV=7 PartitionedExclusiveScanEXT=8
  PartitionedExclusiveScanNV=8);
all_fields!([] HostAccessQualifier { 0: u32 });
implements!([] HostAccessQualifier: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(HostAccessQualifier: NoneINTEL=0 ReadINTEL=1 WriteINTEL=2 ReadWriteINTEL=3);
all_fields!([] ImageChannelDataType { 0: u32 });
implements!([] ImageChannelDataType: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(ImageChannelDataType: SnormInt8=0 SnormInt16=1 UnormInt8=2 UnormInt16=3 UnormShort565=4 UnormShort555=5
  UnormInt101010=6 SignedInt8=7 SignedInt16=8 SignedInt32=9 UnsignedInt8=10 UnsignedInt16=11 UnsignedInt32=12
  HalfFloat=13 Float=14 UnormInt24=15 UnormInt101010_2=16 UnormInt10X6EXT=17 UnsignedIntRaw10EXT=19
  UnsignedIntRaw12EXT=20 UnormInt2_101010EXT=21 UnsignedInt10X6EXT=22 UnsignedInt12X4EXT=23 UnsignedInt14X2EXT=24
  UnormInt12X4EXT=25 UnormInt14X2EXT=26);
all_fields!([] ImageChannelOrder { 0: u32 });
implements!([] ImageChannelOrder: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(ImageChannelOrder: R=0 A=1 RG=2 RA=3 RGB=4 RGBA=5 BGRA=6 ARGB=7 Intensity=8 Luminance=9 Rx=10 RGx=11 RGBx=12
  Depth=13 DepthStencil=14 sRGB=15 sRGBx=16 sRGBA=17 sBGRA=18 ABGR=19);
all_fields!([] ImageFormat { 0: u32 });
implements!([] ImageFormat: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(ImageFormat: Unknown=0 Rgba32f=1 Rgba16f=2 R32f=3 Rgba8=4 Rgba8Snorm=5 Rg32f=6 Rg16f=7 R11fG11fB10f=8 R16f=9
  Rgba16=10 Rgb10A2=11 Rg16=12 Rg8=13 R16=14 R8=15 Rgba16Snorm=16 Rg16Snorm=17 Rg8Snorm=18 R16Snorm=19 R8Snorm=20
  Rgba32i=21 Rgba16i=22 Rgba8i=23 R32i=24 Rg32i=25 Rg16i=26 Rg8i=27 R16i=28 R8i=29 Rgba32ui=30 Rgba16ui=31 Rgba8ui=32
  R32ui=33 Rgb10a2ui=34 Rg32ui=35 Rg16ui=36 Rg8ui=37 R16ui=38 R8ui=39 R64ui=40 R64i=41);
all_fields!([] ImageOperands { 0: u32 });
implements!([] ImageOperands: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = ImageOperands> + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
numbers!(ImageOperands: None=0 Bias=1 Lod=2 Grad=4 ConstOffset=8 Offset=16 ConstOffsets=32 Sample=64 MinLod=128
  MakeTexelAvailable=256 MakeTexelAvailableKHR=256 MakeTexelVisible=512 MakeTexelVisibleKHR=512 NonPrivateTexel=1024
  NonPrivateTexelKHR=1024 VolatileTexel=2048 VolatileTexelKHR=2048 SignExtend=4096 ZeroExtend=8192 Nontemporal=16384
  Offsets=65536);
all_fields!([] InitializationModeQualifier { 0: u32 });
implements!([] InitializationModeQualifier: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(InitializationModeQualifier: InitOnDeviceReprogramALTERA=0 InitOnDeviceReprogramINTEL=0
  InitOnDeviceResetALTERA=1 InitOnDeviceResetINTEL=1);
all_fields!([] KernelEnqueueFlags { 0: u32 });
implements!([] KernelEnqueueFlags: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(KernelEnqueueFlags: NoWait=0 WaitKernel=1 WaitWorkGroup=2);
all_fields!([] KernelProfilingInfo { 0: u32 });
implements!([] KernelProfilingInfo: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = KernelProfilingInfo> +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(KernelProfilingInfo: None=0 CmdExecTime=1);
all_fields!([] LinkageType { 0: u32 });
implements!([] LinkageType: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(LinkageType: Export=0 Import=1 LinkOnceODR=2 WeakAMD=3);
all_fields!([] LoadCacheControl { 0: u32 });
implements!([] LoadCacheControl: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(LoadCacheControl: UncachedINTEL=0 CachedINTEL=1 StreamingINTEL=2 InvalidateAfterReadINTEL=3
  ConstCachedINTEL=4);
all_fields!([] LoopControl { 0: u32 });
implements!([] LoopControl: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = LoopControl> + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
numbers!(LoopControl: None=0 Unroll=1 DontUnroll=2 DependencyInfinite=4 DependencyLength=8 MinIterations=16
  MaxIterations=32 IterationMultiple=64 PeelCount=128 PartialCount=256 InitiationIntervalALTERA=65536
  InitiationIntervalINTEL=65536 MaxConcurrencyALTERA=131072 MaxConcurrencyINTEL=131072 DependencyArrayALTERA=262144
  DependencyArrayINTEL=262144 PipelineEnableALTERA=524288 PipelineEnableINTEL=524288 LoopCoalesceALTERA=1048576
  LoopCoalesceINTEL=1048576 MaxInterleavingALTERA=2097152 MaxInterleavingINTEL=2097152
  SpeculatedIterationsALTERA=4194304 SpeculatedIterationsINTEL=4194304 NoFusionALTERA=8388608 NoFusionINTEL=8388608
  LoopCountALTERA=16777216 LoopCountINTEL=16777216 MaxReinvocationDelayALTERA=33554432
  MaxReinvocationDelayINTEL=33554432 MultipleWaitQueuesQCOM=268435456);
all_fields!([] MatrixMultiplyAccumulateOperands { 0: u32 });
implements!([] MatrixMultiplyAccumulateOperands: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin
  + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = MatrixMultiplyAccumulateOperands> +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(MatrixMultiplyAccumulateOperands: None=0 MatrixASignedComponentsINTEL=1 MatrixBSignedComponentsINTEL=2
  MatrixCBFloat16INTEL=4 MatrixResultBFloat16INTEL=8 MatrixAPackedInt8INTEL=16 MatrixBPackedInt8INTEL=32
  MatrixAPackedInt4INTEL=64 MatrixBPackedInt4INTEL=128 MatrixATF32INTEL=256 MatrixBTF32INTEL=512
  MatrixAPackedFloat16INTEL=1024 MatrixBPackedFloat16INTEL=2048 MatrixAPackedBFloat16INTEL=4096
  MatrixBPackedBFloat16INTEL=8192);
all_fields!([] MemoryAccess { 0: u32 });
implements!([] MemoryAccess: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = MemoryAccess> + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
numbers!(MemoryAccess: None=0 Volatile=1 Aligned=2 Nontemporal=4 MakePointerAvailable=8 MakePointerAvailableKHR=8
  MakePointerVisible=16 MakePointerVisibleKHR=16 NonPrivatePointer=32 NonPrivatePointerKHR=32 AliasScopeINTELMask=65536
  NoAliasINTELMask=131072);
all_fields!([] MemoryModel { 0: u32 });
implements!([] MemoryModel: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(MemoryModel: Simple=0 GLSL450=1 OpenCL=2 Vulkan=3 VulkanKHR=3);
all_fields!([] MemorySemantics { 0: u32 });
implements!([] MemorySemantics: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = MemorySemantics> + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
numbers!(MemorySemantics: Relaxed=0 None=0 Acquire=2 Release=4 AcquireRelease=8 SequentiallyConsistent=16
  UniformMemory=64 SubgroupMemory=128 WorkgroupMemory=256 CrossWorkgroupMemory=512 AtomicCounterMemory=1024
  ImageMemory=2048 OutputMemory=4096 OutputMemoryKHR=4096 MakeAvailable=8192 MakeAvailableKHR=8192 MakeVisible=16384
  MakeVisibleKHR=16384 Volatile=32768);
all_fields!([] NamedMaximumNumberOfRegisters { 0: u32 });
implements!([] NamedMaximumNumberOfRegisters: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(NamedMaximumNumberOfRegisters: AutoINTEL=0);
all_fields!([] Op { 0: u16 });
implements!([] Op: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(Op: Nop=0 Undef=1 SourceContinued=2 Source=3 SourceExtension=4 Name=5 MemberName=6 String=7 Line=8 Extension=10
  ExtInstImport=11 ExtInst=12 MemoryModel=14 EntryPoint=15 ExecutionMode=16 Capability=17 TypeVoid=19 TypeBool=20
  TypeInt=21 TypeFloat=22 TypeVector=23 TypeMatrix=24 TypeImage=25 TypeSampler=26 TypeSampledImage=27 TypeArray=28
  TypeRuntimeArray=29 TypeStruct=30 TypeOpaque=31 TypePointer=32 TypeFunction=33 TypeEvent=34 TypeDeviceEvent=35
  TypeReserveId=36 TypeQueue=37 TypePipe=38 TypeForwardPointer=39 ConstantTrue=41 ConstantFalse=42 Constant=43
  ConstantComposite=44 ConstantSampler=45 ConstantNull=46 SpecConstantTrue=48 SpecConstantFalse=49 SpecConstant=50
  SpecConstantComposite=51 SpecConstantOp=52 Function=54 FunctionParameter=55 FunctionEnd=56 FunctionCall=57 Variable=59
  ImageTexelPointer=60 Load=61 Store=62 CopyMemory=63 CopyMemorySized=64 AccessChain=65 InBoundsAccessChain=66
  PtrAccessChain=67 ArrayLength=68 GenericPtrMemSemantics=69 InBoundsPtrAccessChain=70 Decorate=71 MemberDecorate=72
  DecorationGroup=73 GroupDecorate=74 GroupMemberDecorate=75 VectorExtractDynamic=77 VectorInsertDynamic=78
  VectorShuffle=79 CompositeConstruct=80 CompositeExtract=81 CompositeInsert=82 CopyObject=83 Transpose=84
  SampledImage=86 ImageSampleImplicitLod=87 ImageSampleExplicitLod=88 ImageSampleDrefImplicitLod=89
  ImageSampleDrefExplicitLod=90 ImageSampleProjImplicitLod=91 ImageSampleProjExplicitLod=92
  ImageSampleProjDrefImplicitLod=93 ImageSampleProjDrefExplicitLod=94 ImageFetch=95 ImageGather=96 ImageDrefGather=97
  ImageRead=98 ImageWrite=99 Image=100 ImageQueryFormat=101 ImageQueryOrder=102 ImageQuerySizeLod=103 ImageQuerySize=104
  ImageQueryLod=105 ImageQueryLevels=106 ImageQuerySamples=107 ConvertFToU=109 ConvertFToS=110 ConvertSToF=111
  ConvertUToF=112 UConvert=113 SConvert=114 FConvert=115 QuantizeToF16=116 ConvertPtrToU=117 SatConvertSToU=118
  SatConvertUToS=119 ConvertUToPtr=120 PtrCastToGeneric=121 GenericCastToPtr=122 GenericCastToPtrExplicit=123
  Bitcast=124 SNegate=126 FNegate=127 IAdd=128 FAdd=129 ISub=130 FSub=131 IMul=132 FMul=133 UDiv=134 SDiv=135 FDiv=136
  UMod=137 SRem=138 SMod=139 FRem=140 FMod=141 VectorTimesScalar=142 MatrixTimesScalar=143 VectorTimesMatrix=144
  MatrixTimesVector=145 MatrixTimesMatrix=146 OuterProduct=147 Dot=148 IAddCarry=149 ISubBorrow=150 UMulExtended=151
  SMulExtended=152 Any=154 All=155 IsNan=156 IsInf=157 IsFinite=158 IsNormal=159 SignBitSet=160 LessOrGreater=161
  Ordered=162 Unordered=163 LogicalEqual=164 LogicalNotEqual=165 LogicalOr=166 LogicalAnd=167 LogicalNot=168 Select=169
  IEqual=170 INotEqual=171 UGreaterThan=172 SGreaterThan=173 UGreaterThanEqual=174 SGreaterThanEqual=175 ULessThan=176
  SLessThan=177 ULessThanEqual=178 SLessThanEqual=179 FOrdEqual=180 FUnordEqual=181 FOrdNotEqual=182 FUnordNotEqual=183
  FOrdLessThan=184 FUnordLessThan=185 FOrdGreaterThan=186 FUnordGreaterThan=187 FOrdLessThanEqual=188
  FUnordLessThanEqual=189 FOrdGreaterThanEqual=190 FUnordGreaterThanEqual=191 ShiftRightLogical=194
  ShiftRightArithmetic=195 ShiftLeftLogical=196 BitwiseOr=197 BitwiseXor=198 BitwiseAnd=199 Not=200 BitFieldInsert=201
  BitFieldSExtract=202 BitFieldUExtract=203 BitReverse=204 BitCount=205 DPdx=207 DPdy=208 Fwidth=209 DPdxFine=210
  DPdyFine=211 FwidthFine=212 DPdxCoarse=213 DPdyCoarse=214 FwidthCoarse=215 EmitVertex=218 EndPrimitive=219
  EmitStreamVertex=220 EndStreamPrimitive=221 ControlBarrier=224 MemoryBarrier=225 AtomicLoad=227 AtomicStore=228
  AtomicExchange=229 AtomicCompareExchange=230 AtomicCompareExchangeWeak=231 AtomicIIncrement=232 AtomicIDecrement=233
  AtomicIAdd=234 AtomicISub=235 AtomicSMin=236 AtomicUMin=237 AtomicSMax=238 AtomicUMax=239 AtomicAnd=240 AtomicOr=241
  AtomicXor=242 Phi=245 LoopMerge=246 SelectionMerge=247 Label=248 Branch=249 BranchConditional=250 Switch=251 Kill=252
  Return=253 ReturnValue=254 Unreachable=255 LifetimeStart=256 LifetimeStop=257 GroupAsyncCopy=259 GroupWaitEvents=260
  GroupAll=261 GroupAny=262 GroupBroadcast=263 GroupIAdd=264 GroupFAdd=265 GroupFMin=266 GroupUMin=267 GroupSMin=268
  GroupFMax=269 GroupUMax=270 GroupSMax=271 ReadPipe=274 WritePipe=275 ReservedReadPipe=276 ReservedWritePipe=277
  ReserveReadPipePackets=278 ReserveWritePipePackets=279 CommitReadPipe=280 CommitWritePipe=281 IsValidReserveId=282
  GetNumPipePackets=283 GetMaxPipePackets=284 GroupReserveReadPipePackets=285 GroupReserveWritePipePackets=286
  GroupCommitReadPipe=287 GroupCommitWritePipe=288 EnqueueMarker=291 EnqueueKernel=292 GetKernelNDrangeSubGroupCount=293
  GetKernelNDrangeMaxSubGroupSize=294 GetKernelWorkGroupSize=295 GetKernelPreferredWorkGroupSizeMultiple=296
  RetainEvent=297 ReleaseEvent=298 CreateUserEvent=299 IsValidEvent=300 SetUserEventStatus=301
  CaptureEventProfilingInfo=302 GetDefaultQueue=303 BuildNDRange=304 ImageSparseSampleImplicitLod=305
  ImageSparseSampleExplicitLod=306 ImageSparseSampleDrefImplicitLod=307 ImageSparseSampleDrefExplicitLod=308
  ImageSparseSampleProjImplicitLod=309 ImageSparseSampleProjExplicitLod=310 ImageSparseSampleProjDrefImplicitLod=311
  ImageSparseSampleProjDrefExplicitLod=312 ImageSparseFetch=313 ImageSparseGather=314 ImageSparseDrefGather=315
  ImageSparseTexelsResident=316 NoLine=317 AtomicFlagTestAndSet=318 AtomicFlagClear=319 ImageSparseRead=320 SizeOf=321
  TypePipeStorage=322 ConstantPipeStorage=323 CreatePipeFromPipeStorage=324 GetKernelLocalSizeForSubgroupCount=325
  GetKernelMaxNumSubgroups=326 TypeNamedBarrier=327 NamedBarrierInitialize=328 MemoryNamedBarrier=329
  ModuleProcessed=330 ExecutionModeId=331 DecorateId=332 GroupNonUniformElect=333 GroupNonUniformAll=334
  GroupNonUniformAny=335 GroupNonUniformAllEqual=336 GroupNonUniformBroadcast=337 GroupNonUniformBroadcastFirst=338
  GroupNonUniformBallot=339 GroupNonUniformInverseBallot=340 GroupNonUniformBallotBitExtract=341
  GroupNonUniformBallotBitCount=342 GroupNonUniformBallotFindLSB=343 GroupNonUniformBallotFindMSB=344
  GroupNonUniformShuffle=345 GroupNonUniformShuffleXor=346 GroupNonUniformShuffleUp=347 GroupNonUniformShuffleDown=348
  GroupNonUniformIAdd=349 GroupNonUniformFAdd=350 GroupNonUniformIMul=351 GroupNonUniformFMul=352
  GroupNonUniformSMin=353 GroupNonUniformUMin=354 GroupNonUniformFMin=355 GroupNonUniformSMax=356
  GroupNonUniformUMax=357 GroupNonUniformFMax=358 GroupNonUniformBitwiseAnd=359 GroupNonUniformBitwiseOr=360
  GroupNonUniformBitwiseXor=361 GroupNonUniformLogicalAnd=362 GroupNonUniformLogicalOr=363 GroupNonUniformLogicalXor=364
  GroupNonUniformQuadBroadcast=365 GroupNonUniformQuadSwap=366 CopyLogical=400 PtrEqual=401 PtrNotEqual=402 PtrDiff=403
  ColorAttachmentReadEXT=4160 DepthAttachmentReadEXT=4161 StencilAttachmentReadEXT=4162 TypeTensorARM=4163
  TensorReadARM=4164 TensorWriteARM=4165 TensorQuerySizeARM=4166 GraphConstantARM=4181 GraphEntryPointARM=4182
  GraphARM=4183 GraphInputARM=4184 GraphSetOutputARM=4185 GraphEndARM=4186 TypeGraphARM=4190 BitcastExtractEXT=4195
  TerminateInvocation=4416 TypeUntypedPointerKHR=4417 UntypedVariableKHR=4418 UntypedAccessChainKHR=4419
  UntypedInBoundsAccessChainKHR=4420 SubgroupBallotKHR=4421 SubgroupFirstInvocationKHR=4422
  UntypedPtrAccessChainKHR=4423 UntypedInBoundsPtrAccessChainKHR=4424 UntypedArrayLengthKHR=4425 UntypedPrefetchKHR=4426
  FmaKHR=4427 SubgroupAllKHR=4428 SubgroupAnyKHR=4429 SubgroupAllEqualKHR=4430 GroupNonUniformRotateKHR=4431
  SubgroupReadInvocationKHR=4432 ExtInstWithForwardRefsKHR=4433 UntypedGroupAsyncCopyKHR=4434 TraceRayKHR=4445
  ExecuteCallableKHR=4446 ConvertUToAccelerationStructureKHR=4447 IgnoreIntersectionKHR=4448 TerminateRayKHR=4449
  SDot=4450 SDotKHR=4450 UDot=4451 UDotKHR=4451 SUDot=4452 SUDotKHR=4452 SDotAccSat=4453 SDotAccSatKHR=4453
  UDotAccSat=4454 UDotAccSatKHR=4454 SUDotAccSat=4455 SUDotAccSatKHR=4455 TypeCooperativeMatrixKHR=4456
  CooperativeMatrixLoadKHR=4457 CooperativeMatrixStoreKHR=4458 CooperativeMatrixMulAddKHR=4459
  CooperativeMatrixLengthKHR=4460 ConstantCompositeReplicateEXT=4461 SpecConstantCompositeReplicateEXT=4462
  CompositeConstructReplicateEXT=4463 TypeRayQueryKHR=4472 RayQueryInitializeKHR=4473 RayQueryTerminateKHR=4474
  RayQueryGenerateIntersectionKHR=4475 RayQueryConfirmIntersectionKHR=4476 RayQueryProceedKHR=4477
  RayQueryGetIntersectionTypeKHR=4479 ImageSampleWeightedQCOM=4480 ImageBoxFilterQCOM=4481 ImageBlockMatchSSDQCOM=4482
  ImageBlockMatchSADQCOM=4483 BitCastArrayQCOM=4497 ImageBlockMatchWindowSSDQCOM=4500 ImageBlockMatchWindowSADQCOM=4501
  ImageBlockMatchGatherSSDQCOM=4502 ImageBlockMatchGatherSADQCOM=4503 BFloat16MulAddQCOM=4505
  CompositeConstructCoopMatQCOM=4540 CompositeExtractCoopMatQCOM=4541 ExtractSubArrayQCOM=4542 ImageGatherQCOM=4545
  GroupIAddNonUniformAMD=5000 GroupFAddNonUniformAMD=5001 GroupFMinNonUniformAMD=5002 GroupUMinNonUniformAMD=5003
  GroupSMinNonUniformAMD=5004 GroupFMaxNonUniformAMD=5005 GroupUMaxNonUniformAMD=5006 GroupSMaxNonUniformAMD=5007
  FragmentMaskFetchAMD=5011 FragmentFetchAMD=5012 ReadClockKHR=5056 AllocateNodePayloadsAMDX=5074
  EnqueueNodePayloadsAMDX=5075 TypeNodePayloadArrayAMDX=5076 FinishWritingNodePayloadAMDX=5078
  NodePayloadArrayLengthAMDX=5090 IsNodePayloadValidAMDX=5101 ConstantStringAMDX=5103 SpecConstantStringAMDX=5104
  GroupNonUniformQuadAllKHR=5110 GroupNonUniformQuadAnyKHR=5111 TypeBufferEXT=5115 BufferPointerEXT=5119 AbortKHR=5121
  UntypedImageTexelPointerEXT=5126 MemberDecorateIdEXT=5127 ConstantSizeOfEXT=5129 ConstantDataKHR=5147
  SpecConstantDataKHR=5148 PoisonKHR=5158 FreezeKHR=5159 HitObjectRecordHitMotionNV=5249
  HitObjectRecordHitWithIndexMotionNV=5250 HitObjectRecordMissMotionNV=5251 HitObjectGetWorldToObjectNV=5252
  HitObjectGetObjectToWorldNV=5253 HitObjectGetObjectRayDirectionNV=5254 HitObjectGetObjectRayOriginNV=5255
  HitObjectTraceRayMotionNV=5256 HitObjectGetShaderRecordBufferHandleNV=5257
  HitObjectGetShaderBindingTableRecordIndexNV=5258 HitObjectRecordEmptyNV=5259 HitObjectTraceRayNV=5260
  HitObjectRecordHitNV=5261 HitObjectRecordHitWithIndexNV=5262 HitObjectRecordMissNV=5263 HitObjectExecuteShaderNV=5264
  HitObjectGetCurrentTimeNV=5265 HitObjectGetAttributesNV=5266 HitObjectGetHitKindNV=5267
  HitObjectGetPrimitiveIndexNV=5268 HitObjectGetGeometryIndexNV=5269 HitObjectGetInstanceIdNV=5270
  HitObjectGetInstanceCustomIndexNV=5271 HitObjectGetWorldRayDirectionNV=5272 HitObjectGetWorldRayOriginNV=5273
  HitObjectGetRayTMaxNV=5274 HitObjectGetRayTMinNV=5275 HitObjectIsEmptyNV=5276 HitObjectIsHitNV=5277
  HitObjectIsMissNV=5278 ReorderThreadWithHitObjectNV=5279 ReorderThreadWithHintNV=5280 TypeHitObjectNV=5281
  ImageSampleFootprintNV=5283 TypeVectorIdEXT=5288 TypeCooperativeVectorNV=5288 CooperativeVectorMatrixMulNV=5289
  CooperativeVectorOuterProductAccumulateNV=5290 CooperativeVectorReduceSumAccumulateNV=5291
  CooperativeVectorMatrixMulAddNV=5292 CooperativeMatrixConvertUseEXT=5293 CooperativeMatrixConvertNV=5293
  EmitMeshTasksEXT=5294 SetMeshOutputsEXT=5295 GroupNonUniformPartitionEXT=5296 GroupNonUniformPartitionNV=5296
  WritePackedPrimitiveIndices4x8NV=5299 FetchMicroTriangleVertexPositionNV=5300
  FetchMicroTriangleVertexBarycentricNV=5301 CooperativeVectorLoadNV=5302 CooperativeVectorStoreNV=5303
  HitObjectRecordFromQueryEXT=5304 HitObjectRecordMissEXT=5305 HitObjectRecordMissMotionEXT=5306
  HitObjectGetIntersectionTriangleVertexPositionsEXT=5307 HitObjectGetRayFlagsEXT=5308
  HitObjectSetShaderBindingTableRecordIndexEXT=5309 HitObjectReorderExecuteShaderEXT=5310
  HitObjectTraceReorderExecuteEXT=5311 HitObjectTraceMotionReorderExecuteEXT=5312 TypeHitObjectEXT=5313
  ReorderThreadWithHintEXT=5314 ReorderThreadWithHitObjectEXT=5315 HitObjectTraceRayEXT=5316
  HitObjectTraceRayMotionEXT=5317 HitObjectRecordEmptyEXT=5318 HitObjectExecuteShaderEXT=5319
  HitObjectGetCurrentTimeEXT=5320 HitObjectGetAttributesEXT=5321 HitObjectGetHitKindEXT=5322
  HitObjectGetPrimitiveIndexEXT=5323 HitObjectGetGeometryIndexEXT=5324 HitObjectGetInstanceIdEXT=5325
  HitObjectGetInstanceCustomIndexEXT=5326 HitObjectGetObjectRayOriginEXT=5327 HitObjectGetObjectRayDirectionEXT=5328
  HitObjectGetWorldRayDirectionEXT=5329 HitObjectGetWorldRayOriginEXT=5330 HitObjectGetObjectToWorldEXT=5331
  HitObjectGetWorldToObjectEXT=5332 HitObjectGetRayTMaxEXT=5333 ReportIntersectionKHR=5334 ReportIntersectionNV=5334
  IgnoreIntersectionNV=5335 TerminateRayNV=5336 TraceNV=5337 TraceMotionNV=5338 TraceRayMotionNV=5339
  RayQueryGetIntersectionTriangleVertexPositionsKHR=5340 TypeAccelerationStructureKHR=5341
  TypeAccelerationStructureNV=5341 ExecuteCallableNV=5344 RayQueryGetIntersectionClusterIdNV=5345
  RayQueryGetClusterIdNV=5345 HitObjectGetClusterIdNV=5346 HitObjectGetRayTMinEXT=5347
  HitObjectGetShaderBindingTableRecordIndexEXT=5348 HitObjectGetShaderRecordBufferHandleEXT=5349
  HitObjectIsEmptyEXT=5350 HitObjectIsHitEXT=5351 HitObjectIsMissEXT=5352 TypeCooperativeMatrixNV=5358
  CooperativeMatrixLoadNV=5359 CooperativeMatrixStoreNV=5360 CooperativeMatrixMulAddNV=5361
  CooperativeMatrixLengthNV=5362 CooperativeMatrixGetCoordinateEXT=5363 BeginInvocationInterlockEXT=5364
  EndInvocationInterlockEXT=5365 CooperativeMatrixReduceEXT=5366 CooperativeMatrixReduceNV=5366
  CooperativeMatrixLoadTensorNV=5367 CooperativeMatrixStoreTensorNV=5368 CooperativeMatrixPerElementOpEXT=5369
  CooperativeMatrixPerElementOpNV=5369 TypeTensorLayoutNV=5370 TypeTensorViewNV=5371 CreateTensorLayoutNV=5372
  TensorLayoutSetDimensionNV=5373 TensorLayoutSetStrideNV=5374 TensorLayoutSliceNV=5375 TensorLayoutSetClampValueNV=5376
  CreateTensorViewNV=5377 TensorViewSetDimensionNV=5378 TensorViewSetStrideNV=5379 DemoteToHelperInvocation=5380
  DemoteToHelperInvocationEXT=5380 IsHelperInvocationEXT=5381 TensorViewSetClipNV=5382 TensorLayoutSetBlockSizeNV=5384
  CooperativeMatrixTransposeNV=5390 ConvertUToImageNV=5391 ConvertUToSamplerNV=5392 ConvertImageToUNV=5393
  ConvertSamplerToUNV=5394 ConvertUToSampledImageNV=5395 ConvertSampledImageToUNV=5396 SamplerImageAddressingModeNV=5397
  RawAccessChainNV=5398 RayQueryGetIntersectionSpherePositionNV=5427 RayQueryGetIntersectionSphereRadiusNV=5428
  RayQueryGetIntersectionLSSPositionsNV=5429 RayQueryGetIntersectionLSSRadiiNV=5430
  RayQueryGetIntersectionLSSHitValueNV=5431 HitObjectGetSpherePositionNV=5432 HitObjectGetSphereRadiusNV=5433
  HitObjectGetLSSPositionsNV=5434 HitObjectGetLSSRadiiNV=5435 HitObjectIsSphereHitNV=5436 HitObjectIsLSSHitNV=5437
  RayQueryIsSphereHitNV=5438 RayQueryIsLSSHitNV=5439 SubgroupShuffleINTEL=5571 SubgroupShuffleDownINTEL=5572
  SubgroupShuffleUpINTEL=5573 SubgroupShuffleXorINTEL=5574 SubgroupBlockReadINTEL=5575 SubgroupBlockWriteINTEL=5576
  SubgroupImageBlockReadINTEL=5577 SubgroupImageBlockWriteINTEL=5578 SubgroupImageMediaBlockReadINTEL=5580
  SubgroupImageMediaBlockWriteINTEL=5581 UCountLeadingZerosINTEL=5585 UCountTrailingZerosINTEL=5586 AbsISubINTEL=5587
  AbsUSubINTEL=5588 IAddSatINTEL=5589 UAddSatINTEL=5590 IAverageINTEL=5591 UAverageINTEL=5592 IAverageRoundedINTEL=5593
  UAverageRoundedINTEL=5594 ISubSatINTEL=5595 USubSatINTEL=5596 IMul32x16INTEL=5597 UMul32x16INTEL=5598
  ConstantFunctionPointerINTEL=5600 FunctionPointerCallINTEL=5601 AsmTargetINTEL=5609 AsmINTEL=5610 AsmCallINTEL=5611
  AtomicFMinEXT=5614 AtomicFMaxEXT=5615 AssumeTrueKHR=5630 ExpectKHR=5631 DecorateString=5632 DecorateStringGOOGLE=5632
  MemberDecorateString=5633 MemberDecorateStringGOOGLE=5633 VmeImageINTEL=5699 TypeVmeImageINTEL=5700
  TypeAvcImePayloadINTEL=5701 TypeAvcRefPayloadINTEL=5702 TypeAvcSicPayloadINTEL=5703 TypeAvcMcePayloadINTEL=5704
  TypeAvcMceResultINTEL=5705 TypeAvcImeResultINTEL=5706 TypeAvcImeResultSingleReferenceStreamoutINTEL=5707
  TypeAvcImeResultDualReferenceStreamoutINTEL=5708 TypeAvcImeSingleReferenceStreaminINTEL=5709
  TypeAvcImeDualReferenceStreaminINTEL=5710 TypeAvcRefResultINTEL=5711 TypeAvcSicResultINTEL=5712
  SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL=5713
  SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL=5714 SubgroupAvcMceGetDefaultInterShapePenaltyINTEL=5715
  SubgroupAvcMceSetInterShapePenaltyINTEL=5716 SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL=5717
  SubgroupAvcMceSetInterDirectionPenaltyINTEL=5718 SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL=5719
  SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL=5720 SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL=5721
  SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL=5722 SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL=5723
  SubgroupAvcMceSetMotionVectorCostFunctionINTEL=5724 SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL=5725
  SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL=5726 SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL=5727
  SubgroupAvcMceSetAcOnlyHaarINTEL=5728 SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL=5729
  SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL=5730
  SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL=5731 SubgroupAvcMceConvertToImePayloadINTEL=5732
  SubgroupAvcMceConvertToImeResultINTEL=5733 SubgroupAvcMceConvertToRefPayloadINTEL=5734
  SubgroupAvcMceConvertToRefResultINTEL=5735 SubgroupAvcMceConvertToSicPayloadINTEL=5736
  SubgroupAvcMceConvertToSicResultINTEL=5737 SubgroupAvcMceGetMotionVectorsINTEL=5738
  SubgroupAvcMceGetInterDistortionsINTEL=5739 SubgroupAvcMceGetBestInterDistortionsINTEL=5740
  SubgroupAvcMceGetInterMajorShapeINTEL=5741 SubgroupAvcMceGetInterMinorShapeINTEL=5742
  SubgroupAvcMceGetInterDirectionsINTEL=5743 SubgroupAvcMceGetInterMotionVectorCountINTEL=5744
  SubgroupAvcMceGetInterReferenceIdsINTEL=5745 SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL=5746
  SubgroupAvcImeInitializeINTEL=5747 SubgroupAvcImeSetSingleReferenceINTEL=5748 SubgroupAvcImeSetDualReferenceINTEL=5749
  SubgroupAvcImeRefWindowSizeINTEL=5750 SubgroupAvcImeAdjustRefOffsetINTEL=5751
  SubgroupAvcImeConvertToMcePayloadINTEL=5752 SubgroupAvcImeSetMaxMotionVectorCountINTEL=5753
  SubgroupAvcImeSetUnidirectionalMixDisableINTEL=5754 SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL=5755
  SubgroupAvcImeSetWeightedSadINTEL=5756 SubgroupAvcImeEvaluateWithSingleReferenceINTEL=5757
  SubgroupAvcImeEvaluateWithDualReferenceINTEL=5758 SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL=5759
  SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL=5760 SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL=5761
  SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL=5762
  SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL=5763
  SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL=5764 SubgroupAvcImeConvertToMceResultINTEL=5765
  SubgroupAvcImeGetSingleReferenceStreaminINTEL=5766 SubgroupAvcImeGetDualReferenceStreaminINTEL=5767
  SubgroupAvcImeStripSingleReferenceStreamoutINTEL=5768 SubgroupAvcImeStripDualReferenceStreamoutINTEL=5769
  SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL=5770
  SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL=5771
  SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL=5772
  SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL=5773
  SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL=5774
  SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL=5775 SubgroupAvcImeGetBorderReachedINTEL=5776
  SubgroupAvcImeGetTruncatedSearchIndicationINTEL=5777 SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL=5778
  SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL=5779
  SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL=5780 SubgroupAvcFmeInitializeINTEL=5781
  SubgroupAvcBmeInitializeINTEL=5782 SubgroupAvcRefConvertToMcePayloadINTEL=5783
  SubgroupAvcRefSetBidirectionalMixDisableINTEL=5784 SubgroupAvcRefSetBilinearFilterEnableINTEL=5785
  SubgroupAvcRefEvaluateWithSingleReferenceINTEL=5786 SubgroupAvcRefEvaluateWithDualReferenceINTEL=5787
  SubgroupAvcRefEvaluateWithMultiReferenceINTEL=5788 SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL=5789
  SubgroupAvcRefConvertToMceResultINTEL=5790 SubgroupAvcSicInitializeINTEL=5791 SubgroupAvcSicConfigureSkcINTEL=5792
  SubgroupAvcSicConfigureIpeLumaINTEL=5793 SubgroupAvcSicConfigureIpeLumaChromaINTEL=5794
  SubgroupAvcSicGetMotionVectorMaskINTEL=5795 SubgroupAvcSicConvertToMcePayloadINTEL=5796
  SubgroupAvcSicSetIntraLumaShapePenaltyINTEL=5797 SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL=5798
  SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL=5799 SubgroupAvcSicSetBilinearFilterEnableINTEL=5800
  SubgroupAvcSicSetSkcForwardTransformEnableINTEL=5801 SubgroupAvcSicSetBlockBasedRawSkipSadINTEL=5802
  SubgroupAvcSicEvaluateIpeINTEL=5803 SubgroupAvcSicEvaluateWithSingleReferenceINTEL=5804
  SubgroupAvcSicEvaluateWithDualReferenceINTEL=5805 SubgroupAvcSicEvaluateWithMultiReferenceINTEL=5806
  SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL=5807 SubgroupAvcSicConvertToMceResultINTEL=5808
  SubgroupAvcSicGetIpeLumaShapeINTEL=5809 SubgroupAvcSicGetBestIpeLumaDistortionINTEL=5810
  SubgroupAvcSicGetBestIpeChromaDistortionINTEL=5811 SubgroupAvcSicGetPackedIpeLumaModesINTEL=5812
  SubgroupAvcSicGetIpeChromaModeINTEL=5813 SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL=5814
  SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL=5815 SubgroupAvcSicGetInterRawSadsINTEL=5816
  VariableLengthArrayINTEL=5818 SaveMemoryINTEL=5819 RestoreMemoryINTEL=5820 ArbitraryFloatSinCosPiALTERA=5840
  ArbitraryFloatSinCosPiINTEL=5840 ArbitraryFloatCastALTERA=5841 ArbitraryFloatCastINTEL=5841
  ArbitraryFloatCastFromIntALTERA=5842 ArbitraryFloatCastFromIntINTEL=5842 ArbitraryFloatCastToIntALTERA=5843
  ArbitraryFloatCastToIntINTEL=5843 ArbitraryFloatAddALTERA=5846 ArbitraryFloatAddINTEL=5846
  ArbitraryFloatSubALTERA=5847 ArbitraryFloatSubINTEL=5847 ArbitraryFloatMulALTERA=5848 ArbitraryFloatMulINTEL=5848
  ArbitraryFloatDivALTERA=5849 ArbitraryFloatDivINTEL=5849 ArbitraryFloatGTALTERA=5850 ArbitraryFloatGTINTEL=5850
  ArbitraryFloatGEALTERA=5851 ArbitraryFloatGEINTEL=5851 ArbitraryFloatLTALTERA=5852 ArbitraryFloatLTINTEL=5852
  ArbitraryFloatLEALTERA=5853 ArbitraryFloatLEINTEL=5853 ArbitraryFloatEQALTERA=5854 ArbitraryFloatEQINTEL=5854
  ArbitraryFloatRecipALTERA=5855 ArbitraryFloatRecipINTEL=5855 ArbitraryFloatRSqrtALTERA=5856
  ArbitraryFloatRSqrtINTEL=5856 ArbitraryFloatCbrtALTERA=5857 ArbitraryFloatCbrtINTEL=5857
  ArbitraryFloatHypotALTERA=5858 ArbitraryFloatHypotINTEL=5858 ArbitraryFloatSqrtALTERA=5859
  ArbitraryFloatSqrtINTEL=5859 ArbitraryFloatLogINTEL=5860 ArbitraryFloatLog2INTEL=5861 ArbitraryFloatLog10INTEL=5862
  ArbitraryFloatLog1pINTEL=5863 ArbitraryFloatExpINTEL=5864 ArbitraryFloatExp2INTEL=5865 ArbitraryFloatExp10INTEL=5866
  ArbitraryFloatExpm1INTEL=5867 ArbitraryFloatSinINTEL=5868 ArbitraryFloatCosINTEL=5869 ArbitraryFloatSinCosINTEL=5870
  ArbitraryFloatSinPiINTEL=5871 ArbitraryFloatCosPiINTEL=5872 ArbitraryFloatASinINTEL=5873
  ArbitraryFloatASinPiINTEL=5874 ArbitraryFloatACosINTEL=5875 ArbitraryFloatACosPiINTEL=5876
  ArbitraryFloatATanINTEL=5877 ArbitraryFloatATanPiINTEL=5878 ArbitraryFloatATan2INTEL=5879 ArbitraryFloatPowINTEL=5880
  ArbitraryFloatPowRINTEL=5881 ArbitraryFloatPowNINTEL=5882 LoopControlINTEL=5887 AliasDomainDeclINTEL=5911
  AliasScopeDeclINTEL=5912 AliasScopeListDeclINTEL=5913 FixedSqrtALTERA=5923 FixedSqrtINTEL=5923 FixedRecipALTERA=5924
  FixedRecipINTEL=5924 FixedRsqrtALTERA=5925 FixedRsqrtINTEL=5925 FixedSinALTERA=5926 FixedSinINTEL=5926
  FixedCosALTERA=5927 FixedCosINTEL=5927 FixedSinCosALTERA=5928 FixedSinCosINTEL=5928 FixedSinPiALTERA=5929
  FixedSinPiINTEL=5929 FixedCosPiALTERA=5930 FixedCosPiINTEL=5930 FixedSinCosPiALTERA=5931 FixedSinCosPiINTEL=5931
  FixedLogALTERA=5932 FixedLogINTEL=5932 FixedExpALTERA=5933 FixedExpINTEL=5933 PtrCastToCrossWorkgroupALTERA=5934
  PtrCastToCrossWorkgroupINTEL=5934 CrossWorkgroupCastToPtrALTERA=5938 CrossWorkgroupCastToPtrINTEL=5938
  ReadPipeBlockingALTERA=5946 ReadPipeBlockingINTEL=5946 WritePipeBlockingALTERA=5947 WritePipeBlockingINTEL=5947
  FPGARegALTERA=5949 FPGARegINTEL=5949 RayQueryGetRayTMinKHR=6016 RayQueryGetRayFlagsKHR=6017
  RayQueryGetIntersectionTKHR=6018 RayQueryGetIntersectionInstanceCustomIndexKHR=6019
  RayQueryGetIntersectionInstanceIdKHR=6020 RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR=6021
  RayQueryGetIntersectionGeometryIndexKHR=6022 RayQueryGetIntersectionPrimitiveIndexKHR=6023
  RayQueryGetIntersectionBarycentricsKHR=6024 RayQueryGetIntersectionFrontFaceKHR=6025
  RayQueryGetIntersectionCandidateAABBOpaqueKHR=6026 RayQueryGetIntersectionObjectRayDirectionKHR=6027
  RayQueryGetIntersectionObjectRayOriginKHR=6028 RayQueryGetWorldRayDirectionKHR=6029 RayQueryGetWorldRayOriginKHR=6030
  RayQueryGetIntersectionObjectToWorldKHR=6031 RayQueryGetIntersectionWorldToObjectKHR=6032 AtomicFAddEXT=6035
  TypeBufferSurfaceINTEL=6086 TypeStructContinuedINTEL=6090 ConstantCompositeContinuedINTEL=6091
  SpecConstantCompositeContinuedINTEL=6092 CompositeConstructContinuedINTEL=6096 ConvertFToBF16INTEL=6116
  ConvertBF16ToFINTEL=6117 ControlBarrierArriveEXT=6142 ControlBarrierArriveINTEL=6142 ControlBarrierWaitEXT=6143
  ControlBarrierWaitINTEL=6143 ArithmeticFenceEXT=6145 TaskSequenceCreateALTERA=6163 TaskSequenceCreateINTEL=6163
  TaskSequenceAsyncALTERA=6164 TaskSequenceAsyncINTEL=6164 TaskSequenceGetALTERA=6165 TaskSequenceGetINTEL=6165
  TaskSequenceReleaseALTERA=6166 TaskSequenceReleaseINTEL=6166 TypeTaskSequenceALTERA=6199 TypeTaskSequenceINTEL=6199
  SubgroupBlockPrefetchINTEL=6221 Subgroup2DBlockLoadINTEL=6231 Subgroup2DBlockLoadTransformINTEL=6232
  Subgroup2DBlockLoadTransposeINTEL=6233 Subgroup2DBlockPrefetchINTEL=6234 Subgroup2DBlockStoreINTEL=6235
  SubgroupMatrixMultiplyAccumulateINTEL=6237 BitwiseFunctionINTEL=6242 UntypedVariableLengthArrayINTEL=6244
  ConditionalExtensionINTEL=6248 ConditionalEntryPointINTEL=6249 ConditionalCapabilityINTEL=6250
  SpecConstantTargetINTEL=6251 SpecConstantArchitectureINTEL=6252 SpecConstantCapabilitiesINTEL=6253
  ConditionalCopyObjectINTEL=6254 PredicatedLoadINTEL=6258 PredicatedStoreINTEL=6259 GroupIMulKHR=6401 GroupFMulKHR=6402
  GroupBitwiseAndKHR=6403 GroupBitwiseOrKHR=6404 GroupBitwiseXorKHR=6405 GroupLogicalAndKHR=6406 GroupLogicalOrKHR=6407
  GroupLogicalXorKHR=6408 RoundFToTF32INTEL=6426 MaskedGatherINTEL=6428 MaskedScatterINTEL=6429
  ConvertHandleToImageINTEL=6529 ConvertHandleToSamplerINTEL=6530 ConvertHandleToSampledImageINTEL=6531
  FDot2MixAcc32VALVE=6916 FDot2MixAcc16VALVE=6917 FDot4MixAcc32VALVE=6918);
all_fields!([] OverflowModes { 0: u32 });
implements!([] OverflowModes: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(OverflowModes: WRAP=0 SAT=1 SAT_ZERO=2 SAT_SYM=3);
all_fields!([] PackedVectorFormat { 0: u32 });
implements!([] PackedVectorFormat: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(PackedVectorFormat: PackedVectorFormat4x8Bit=0 PackedVectorFormat4x8BitKHR=0);
all_fields!([] QuantizationModes { 0: u32 });
implements!([] QuantizationModes: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(QuantizationModes: TRN=0 TRN_ZERO=1 RND=2 RND_ZERO=3 RND_INF=4 RND_MIN_INF=5 RND_CONV=6 RND_CONV_ODD=7);
all_fields!([] RawAccessChainOperands { 0: u32 });
implements!([] RawAccessChainOperands: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = RawAccessChainOperands> +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(RawAccessChainOperands: None=0 RobustnessPerComponentNV=1 RobustnessPerElementNV=2);
all_fields!([] RayFlags { 0: u32 });
implements!([] RayFlags: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = RayFlags> + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
numbers!(RayFlags: NoneKHR=0 OpaqueKHR=1 NoOpaqueKHR=2 TerminateOnFirstHitKHR=4 SkipClosestHitShaderKHR=8
  CullBackFacingTrianglesKHR=16 CullFrontFacingTrianglesKHR=32 CullOpaqueKHR=64 CullNoOpaqueKHR=128 SkipTrianglesKHR=256
  SkipBuiltinPrimitivesNV=256 SkipAABBsKHR=512 ForceOpacityMicromap2StateKHR=1024 ForceOpacityMicromap2StateEXT=1024);
all_fields!([] RayQueryCandidateIntersectionType { 0: u32 });
implements!([] RayQueryCandidateIntersectionType: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin
  + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(RayQueryCandidateIntersectionType: RayQueryCandidateIntersectionTriangleKHR=0
  RayQueryCandidateIntersectionAABBKHR=1);
all_fields!([] RayQueryCommittedIntersectionType { 0: u32 });
implements!([] RayQueryCommittedIntersectionType: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin
  + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(RayQueryCommittedIntersectionType: RayQueryCommittedIntersectionNoneKHR=0
  RayQueryCommittedIntersectionTriangleKHR=1 RayQueryCommittedIntersectionGeneratedKHR=2);
all_fields!([] RayQueryIntersection { 0: u32 });
implements!([] RayQueryIntersection: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(RayQueryIntersection: RayQueryCandidateIntersectionKHR=0 RayQueryCommittedIntersectionKHR=1);
all_fields!([] SamplerAddressingMode { 0: u32 });
implements!([] SamplerAddressingMode: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(SamplerAddressingMode: None=0 ClampToEdge=1 Clamp=2 Repeat=3 RepeatMirrored=4);
all_fields!([] SamplerFilterMode { 0: u32 });
implements!([] SamplerFilterMode: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(SamplerFilterMode: Nearest=0 Linear=1);
all_fields!([] Scope { 0: u32 });
implements!([] Scope: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(Scope: CrossDevice=0 Device=1 Workgroup=2 Subgroup=3 Invocation=4 QueueFamily=5 QueueFamilyKHR=5
  ShaderCallKHR=6);
all_fields!([] SelectionControl { 0: u32 });
implements!([] SelectionControl: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = SelectionControl> +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(SelectionControl: None=0 Flatten=1 DontFlatten=2);
all_fields!([] SourceLanguage { 0: u32 });
implements!([] SourceLanguage: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(SourceLanguage: Unknown=0 ESSL=1 GLSL=2 OpenCL_C=3 OpenCL_CPP=4 HLSL=5 CPP_for_OpenCL=6 SYCL=7 HERO_C=8 NZSL=9
  WGSL=10 Slang=11 Zig=12 Rust=13 Pred=14 ApilaJai=15);
all_fields!([] StorageClass { 0: u32 });
implements!([] StorageClass: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(StorageClass: UniformConstant=0 Input=1 Uniform=2 Output=3 Workgroup=4 CrossWorkgroup=5 Private=6 Function=7
  Generic=8 PushConstant=9 AtomicCounter=10 Image=11 StorageBuffer=12 TileImageEXT=4172 TileAttachmentQCOM=4491
  NodePayloadAMDX=5068 CallableDataKHR=5328 CallableDataNV=5328 IncomingCallableDataKHR=5329 IncomingCallableDataNV=5329
  RayPayloadKHR=5338 RayPayloadNV=5338 HitAttributeKHR=5339 HitAttributeNV=5339 IncomingRayPayloadKHR=5342
  IncomingRayPayloadNV=5342 ShaderRecordBufferKHR=5343 ShaderRecordBufferNV=5343 PhysicalStorageBuffer=5349
  PhysicalStorageBufferEXT=5349 HitObjectAttributeNV=5385 TaskPayloadWorkgroupEXT=5402 HitObjectAttributeEXT=5411
  CodeSectionINTEL=5605 DeviceOnlyALTERA=5936 DeviceOnlyINTEL=5936 HostOnlyALTERA=5937 HostOnlyINTEL=5937);
all_fields!([] StoreCacheControl { 0: u32 });
implements!([] StoreCacheControl: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(StoreCacheControl: UncachedINTEL=0 WriteThroughINTEL=1 WriteBackINTEL=2 StreamingINTEL=3);
all_fields!([] TensorAddressingOperands { 0: u32 });
implements!([] TensorAddressingOperands: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin +
  std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = TensorAddressingOperands> +
  std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(TensorAddressingOperands: None=0 TensorView=1 DecodeFunc=2 DecodeVectorFunc=4);
all_fields!([] TensorClampMode { 0: u32 });
implements!([] TensorClampMode: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
numbers!(TensorClampMode: Undefined=0 Constant=1 ClampToEdge=2 Repeat=3 RepeatMirrored=4);
all_fields!([] TensorOperands { 0: u32 });
implements!([] TensorOperands: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug
  + std::fmt::Display + std::hash::Hash + std::ops::BitOr<Output = TensorOperands> + std::panic::RefUnwindSafe +
  std::panic::UnwindSafe);
numbers!(TensorOperands: NoneARM=0 NontemporalARM=1 OutOfBoundsValueARM=2 MakeElementAvailableARM=4
  MakeElementVisibleARM=8 NonPrivateElementARM=16);
implements!([] Version: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug +
  std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe);
constants!(Version: V1_0 V1_1 V1_2 V1_3 V1_4 V1_5 V1_6);
functions!(Version [] (Version) -> u32: word);
functions!(Version [] (u32) -> Option<Version>: from_word);
functions!(Version [] (u8, u8) -> Option<Version>: new);
}

problem_codes!(BadInput="bad-input" DuplicateSymbol="duplicate-symbol" UndefinedSymbol="undefined-symbol"
  TypeMismatch="type-mismatch" EntryPoint="entry-point" ExecutionMode="execution-mode" Stage="stage"
  SharedState="shared-state" Version="version" Model="model" Cycle="cycle" Limit="limit" Misuse="misuse");
